"""A GM sizes up a fight, tries what-ifs, and looks at the charts, on a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from playwright.sync_api import expect

from tests.combat.record.games import HIT, begin


@pytest.fixture
def opened(new_page, server):
    def open_fight(game):
        page = new_page(320, color_scheme="dark")
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": game.client.cookies[name].value, "url": server}])
        page.goto(game.fight.get_absolute_url())
        return page

    return open_fight


def assert_reads_well(page):
    assert Axe().run(page).response["violations"] == []
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.sweep
def test_a_gm_stops_a_forecast_and_tries_what_ifs(opened):
    page = opened(begin(hidden=["Sniper"], start=False))
    page.get_by_role("link", name="Forecast").click()
    page.locator("#risks").get_by_text("Sniper").wait_for()
    page.get_by_label("Hidden combatants take part").click()
    page.get_by_text("Without Sniper").wait_for()
    page.get_by_role("button", name="One more: Bor").click()
    page.locator("#risks").get_by_text("Bor 2").wait_for()
    expect(page.get_by_role("button", name="One more: Bor")).to_be_focused()

    page.get_by_role("button", name="Sheet: Ada").click()
    page.locator("[name=sheet-shield]").check()
    page.get_by_role("button", name="Try it").click()
    page.locator(".compared").get_by_text("no → yes").wait_for()
    expect(page.locator("dialog")).to_be_hidden()

    page.get_by_role("button", name="Stop").click()
    page.get_by_role("button", name="Continue").wait_for()
    assert_reads_well(page)
    played = page.locator(".played").inner_text()
    page.get_by_role("button", name="Continue").click()
    expect(page.locator(".played")).not_to_have_text(played)
    page.goto("about:blank")


@pytest.mark.sweep
def test_quick_clicks_all_count(opened):
    page = opened(begin(start=False))
    page.get_by_role("link", name="Forecast").click()
    page.locator("#risks").wait_for()
    page.get_by_role("button", name="One more: Bor").click(click_count=4)
    expect(page.locator(".compared")).to_contain_text("Bor × 5", timeout=20_000)
    expect(page.locator(".compared")).to_contain_text("No what-if")
    expect(page.locator(".counts b").last).to_have_text("5")
    page.goto("about:blank")


def test_the_charts_are_in_the_trackers_menu(opened):
    game = begin()
    game.attack("Ada", "Bor", dice=HIT)
    game.publish()
    page = opened(game)
    page.locator("#fight-menu summary").click()
    page.get_by_role("link", name="Charts and luck").click()
    page.get_by_text("Figures by round").last.click()
    expect(page.get_by_role("table")).to_contain_text("Wounds")
    assert_reads_well(page)

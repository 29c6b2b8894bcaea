from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def test_a_player_makes_a_token_and_tries_it_in_the_reference(new_page, player):
    page = new_page(320)
    page.goto(player.link.get_absolute_url() + "tokens/")
    page.get_by_label("Name").fill("Forum bot")
    page.get_by_role("button", name="Make the token").click()
    token = page.get_by_label("Copy your new token").input_value()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert Axe().run(page).violations_count == 0

    page.set_viewport_size({"width": 1280, "height": 900})
    page.get_by_role("link", name="API reference").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".auth-container input").fill(token)
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".btn-done").click()
    page.get_by_text("Whom this token acts for").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"Petra"')

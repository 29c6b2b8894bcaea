from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def test_a_player_makes_a_token_and_looks_up_how_to_use_it(new_page, player):
    page = new_page(320)
    page.goto(player.link.get_absolute_url() + "tokens/")
    page.get_by_label("Name").fill("Forum bot")
    page.get_by_role("button", name="Make the token").click()
    token = page.get_by_label("Copy your new token").input_value()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert Axe().run(page).violations_count == 0

    # The schema is built on first use, which is slow on a busy machine.
    page.request.get("/api/v1/schema/", timeout=0)
    page.get_by_role("link", name="API reference").click()
    operation = page.locator("details", has_text="Make or replace a declaration")
    operation.locator("summary").click()
    operation.get_by_role("link", name="SegmentsDeclaration").click()
    expect(page.locator(":target")).to_contain_text("items ≤ 30")
    me = page.request.get("/api/v1/me/", headers={"Authorization": f"Bearer {token}"})
    assert "Petra" in me.text()

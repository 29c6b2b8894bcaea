from playwright.sync_api import expect

from tests.browser.driving import card, dialog, sign_in
from tests.cast import declare, play_round

FOCUSED = "document.activeElement.textContent.replace(/\\s+/g, ' ').trim()"


def tab_to(page, text):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate(FOCUSED).startswith(text):
            return
    raise AssertionError(f"Tab never reaches {text!r}")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_round_is_run_by_keyboard_alone_at_320_px(new_page, gm, fight):
    declare(gm, fight, "Bandit 1", {"do": "throw", "target": "Bor", "severity": 1})
    play_round(gm, fight)
    page = sign_in(new_page(320))
    page.goto(fight.get_absolute_url())
    keys = page.keyboard

    keys.press("?")
    expect(page.get_by_text("Alt+Shift+P")).to_be_visible()
    keys.press("Alt+Shift+S")
    expect(card(page, "Bandit 1")).to_contain_text("Throw → Bor")
    tab_to(page, "Declare Ada")
    keys.press("Enter")
    expect(dialog(page)).to_be_visible()
    tab_to(page, "+ Melee attack")
    keys.press("Enter")
    expect(dialog(page)).to_contain_text("% to hit")
    assert dialog(page).evaluate("box => box.scrollWidth <= box.clientWidth")
    tab_to(page, "Declare")
    keys.press("Enter")
    expect(dialog(page)).to_be_hidden()

    keys.press("Alt+Shift+R")
    expect(page.locator("#draft")).to_contain_text("Ada strikes at Bandit 1")
    expect(page.locator("#announcer")).to_have_text("Draft of round 2")
    assert fits(page)
    keys.press("Alt+Shift+N")
    keys.type("Who goes there?")
    keys.press("Alt+Shift+P")
    expect(page.locator("#post-2")).to_contain_text("Who goes there?")
    keys.press("Alt+Shift+C")
    expect(page.locator("#toast")).to_have_text("Copied")
    assert "Who goes there?" in page.evaluate("navigator.clipboard.readText()")
    assert fits(page)

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    add_action,
    card,
    choose,
    copied_post,
    dialog,
    field,
    follow,
    press,
    publish,
    resolve,
    sign_in,
    submit,
)


@pytest.mark.parametrize("ruleset", ["fallathan"])
@pytest.mark.sweep
def test_a_rider_charges_falls_and_rolls_for_his_life(new_page, campaign):
    page = sign_in(new_page())
    page.goto(campaign.get_absolute_url())
    follow(page, "Characters")
    follow(page, "New character")
    page.locator("#id_name").fill("Jan")
    field(page, "Dexterity").fill("700")
    field(page, "Hit points").fill("400")
    choose(page, Predisposition="magical")
    press(page, "Save")
    expect(page.locator(".errorlist")).to_contain_text("needs a school of magic")
    choose(page, Predisposition="physical")
    press(page, "Save")
    follow(page, "Mounts")
    follow(page, "New mount")
    field(page, "Name").fill("Grom")
    choose(page, Rider="Jan")
    expect(page.locator("#derived")).to_contain_text("3000")
    press(page, "Save")

    follow(page, "Fights")
    field(page, "Name").fill("The salt road")
    press(page, "Set it up")
    for name, initiative in (("Jan", "900"), ("Orc", "100")):
        press(page, "+ Add combatants")
        if name == "Jan":
            field(dialog(page), "Jan").check()
        else:
            field(dialog(page), "Or a new NPC, with an average sheet").fill(name)
        dialog(page).locator(".rare", has_text="Initiative").locator("> summary").click()
        field(dialog(page), "Initiative").fill(initiative)
        submit(page)
        expect(page.get_by_role("button", name=f"Edit {name}")).to_be_visible()
    press(page, "Start the fight")
    expect(card(page, "Jan").locator(".mount")).to_contain_text("Grom")

    press(page, "Declare Jan")
    add_action(dialog(page), "Charge", hit="250", damage="450")
    submit(page)
    press(page, "Declare Orc")
    blow = add_action(dialog(page), "Attack", hit="400", damage="500", riding="900")
    field(blow, "At their mount").check()
    submit(page)
    resolve(page)
    publish(page, 1)
    expect(card(page, "Orc")).to_contain_text("1150/2000")
    expect(card(page, "Jan").locator(".mount")).to_contain_text("2500/3000")
    post = copied_post(page)
    assert "charges at" in post
    assert "falls" in post

    press(page, "More: Jan")
    press(dialog(page), "Call for a test")
    choose(dialog(page), Attribute="Perception")
    field(dialog(page), "What it is for").fill("to find the reins")
    submit(page)
    expect(page.locator("#steps")).to_contain_text("to find the reins")
    press(page, "Declare Orc")
    add_action(dialog(page), "Attack", hit="500", damage="450", last_chance="500")
    submit(page)
    resolve(page)
    expect(page.locator("#draft")).to_contain_text("last chance", ignore_case=True)
    publish(page, 2)
    expect(card(page, "Jan")).to_contain_text("unconscious")
    expect(card(page, "Jan")).to_contain_text("1/400")

    press(page.locator("#this-round"), "End the fight")
    expect(dialog(page).get_by_role("checkbox")).to_have_count(2)
    submit(page)
    expect(page.get_by_role("heading", name="Closing post")).to_be_visible()
    sheet = campaign.characters.get().read_sheet()
    assert (sheet.hp_lost, sheet.mount.hp_lost) == (399, 500)

"""Renaming, masking, hiding, changing sides and bringing back. The API goes by name throughout."""

import pytest

from tests.api.client import named, strike


@pytest.fixture
def step(as_gm, at):
    def take(kind, who, status=None, seen=None, **fields):
        query = f"?seen={seen}" if seen else ""
        return as_gm.post(f"{at}steps/{query}", {"gm": kind, "who": who, **fields}, status)

    return take


def names(fight):
    return [each["name"] for each in fight["combatants"]]


@pytest.mark.parametrize("who", ["Ugo", "Bandit 1"], ids=["by name", "by former name"])
@pytest.mark.parametrize(
    ("before", "kind", "fields", "shown"),
    [
        ({}, "rename", {"name": "Ugo the Red"}, {"name": "Ugo the Red"}),
        ({}, "mask", {"mask": "Hood"}, {"name": "Ugo", "mask": "Hood"}),
        ({"kind": "mask", "mask": "Hood"}, "unmask", {}, {"name": "Ugo", "mask": ""}),
        ({}, "side", {"side": "Guards"}, {"side": "Guards"}),
        ({}, "hide", {}, {"hidden": True}),
        ({"kind": "leave"}, "return", {}, {"name": "Ugo"}),
    ],
)
def test_a_step_that_is_sent_twice_acts_once(who, before, kind, fields, shown, step, fight):
    key = named("Ugo", step("rename", "Bandit 1", name="Ugo"))["key"]
    if before:
        step(who="Ugo", **before)
    entries = fight.entries.count()
    first, second = (step(kind, who, **fields) for _time in range(2))
    assert next(each for each in first["combatants"] if each["key"] == key).items() >= shown.items()
    assert (second, fight.entries.count()) == (first, entries + 1)


def test_a_name_that_has_passed_to_someone_else_means_its_new_holder(step):
    step("rename", "Bandit 1", name="Ugo")
    step("rename", "Bandit 2", name="Bandit 1")
    assert names(step("leave", "Bandit 1")) == ["Ada", "Bor", "Ugo"]


def test_a_name_or_mask_that_is_taken_is_refused(step):
    step("mask", "Bandit 2", mask="Hood")
    errors = [step("rename", "Bandit 1", 422, name="Hood"), step("mask", "Bandit 1", 422, mask="Ada")]
    assert [error["message"] for error in errors] == [
        'name: The name "Hood" is taken in this fight.',
        'mask: The name "Ada" is taken in this fight.',
    ]


def test_a_stale_rename_is_refused_with_the_current_name(step, as_gm, at):
    seen = named("Bandit 1", as_gm.get(at))["revisions"]["rename"]
    step("rename", "Bandit 1", seen=seen, name="Ugo")
    assert "Ugo" in names(step("rename", "Bandit 1", 409, seen, name="Oleg")["current"])


def test_a_declaration_follows_a_rename_and_an_earlier_round_does_not(step, as_gm, as_player, at):
    as_player.post(f"{at}declarations/", strike("Ada", "Bandit 1"))
    as_gm.post(f"{at}resolve/")
    as_gm.post(f"{at}publish/")
    as_player.post(f"{at}declarations/", strike("Ada", "Bandit 1"))
    step("rename", "Bandit 1", name="Ugo")
    assert named("Ada", as_player.get(at))["declaration"]["actions"][0]["target"] == "Ugo"
    assert as_player.get(f"{at}rounds/1/")["lines"][0]["target"] == "Bandit 1"


def test_only_gms_are_told_who_is_absent_and_they_come_back_as_they_were(step, as_gm, as_player, at):
    before = named("Bandit 1", step("correction", "Bandit 1", figures={"wounds": [3]}, reason="A slip"))
    assert (step("leave", "Bandit 1")["absent"], as_player.get(at)["absent"]) == (["Bandit 1"], [])
    back = step("return", "Bandit 1")
    assert (back["absent"], named("Bandit 1", back)) == ([], before)


def test_a_seat_keeps_its_mask_into_the_fight(as_gm, as_player, campaign, ada):
    at = f"fights/{as_gm.post(f'campaigns/{campaign.pk}/fights/', {'name': 'Ball'})['id']}/"
    as_gm.post(f"{at}combatants/", {"characters": [ada.pk], "side": "Guards"})
    as_gm.post(f"{at}combatants/", {"name": "Spy", "side": "Guests", "count": 2, "mask": "Hood"})
    hero, first, _ = seats = as_gm.get(f"{at}setup/")["seats"]
    assert [seat["mask"] for seat in seats] == ["", "Hood 1", "Hood 2"]
    error = as_gm("PATCH", f"{at}setup/seats/{hero['key']}/", {"mask": "Cloak"}, 422)
    assert error["message"] == "mask: Only an NPC can be shown under a mask."
    as_gm("PATCH", f"{at}setup/seats/{first['key']}/", {"mask": ""})
    assert named("Spy 2", as_gm.post(f"{at}start/"))["mask"] == "Hood 2"
    told = [(each["name"], each["mask"]) for each in as_player.get(at)["combatants"]]
    assert told == [("Ada", ""), ("Spy 1", ""), ("Hood 2", "")]


@pytest.mark.parametrize("route", ["declarations/", "declarations/preview/"])
def test_a_player_targets_by_the_mask_and_the_real_name_is_a_strangers(route, step, as_gm, as_player, at):
    requests = [body for name in ("Duke", "Prince") for body in (strike("Ada", name), strike(name, "Ada"))]
    before = [as_player.post(at + route, body, 422) for body in requests]
    as_gm.post(f"{at}combatants/", {"name": "Duke", "side": "Bandits", "mask": "Hood"})
    step("rename", "Duke", name="Prince")
    assert [as_player.post(at + route, body, 422) for body in requests] == before
    assert "Hood" in str(as_player.post(at + route, strike("Ada", "Hood")))


def test_the_gm_reads_the_real_name_in_a_declaration_made_by_the_mask(step, as_gm, as_player, at):
    step("mask", "Bandit 1", mask="Hood")
    as_player.post(f"{at}declarations/", strike("Ada", "Hood"))
    read = [named("Ada", caller.get(at))["declaration"] for caller in (as_player, as_gm)]
    assert [each["actions"][0]["target"] for each in read] == ["Hood", "Bandit 1"]

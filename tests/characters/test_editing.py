"""Sheets that several people edit, and players' proposals."""

import pytest
from django.urls import reverse

from tests.combat.views.forms import form_in, open_form, says
from tests.combat.views.world import World

pytestmark = pytest.mark.django_db


def two_tabs(world):
    return (open_form(world.client, "character", world.bor.pk) for _tab in range(2))


def test_edits_to_different_fields_both_land():
    world = World()
    one, other = two_tabs(world)
    assert one.send({"sheet-speed": "good"}, notes="Owes money").status_code == 302
    assert other.send({"sheet-armour": "heavy"}, name="Boris").status_code == 302
    boris = world.campaign.characters.get(name="Boris", notes="Owes money")
    assert (boris.sheet["speed"], boris.sheet["armour"], boris.player) == ("good", "heavy", world.bor.player)


def test_an_edit_of_the_same_field_is_refused_once_with_both_values():
    world = World()
    one, other = two_tabs(world)
    one.send({"sheet-speed": "good", "sheet-strength": "poor"})
    response = other.send({"sheet-speed": "legendary"})
    assert (response.status_code, world.sheet("Bor").speed) == (409, "good")
    assert [[*map(str, row)] for row in response.context["differences"]] == [["Speed", "good", "legendary"]]
    assert form_in(response).send().status_code == 302
    assert (world.sheet("Bor").speed, world.sheet("Bor").strength) == ("legendary", "poor")


def test_edits_that_are_illegal_together_are_refused_with_the_reason():
    world = World("fallathan")
    one, other = two_tabs(world)
    one.send({"sheet-off_hand": "small"})
    assert says(other.send({"sheet-weapon": "two_handed"}), "The main weapon takes both hands.")


def test_a_wound_kept_while_the_sheet_is_open_stays():
    world = World()
    form = open_form(world.client, "character", world.bor.pk)
    world.correct("Bor", wounds=[3])
    assert open_form(world.client, "end", world.fight.pk).send().status_code == 302
    assert form.send({"sheet-speed": "good"}).status_code == 302
    assert (world.sheet("Bor").speed, [wound.severity for wound in world.sheet("Bor").wounds]) == (
        "good",
        [3],
    )


def test_a_preview_shows_derived_figures_and_stores_nothing():
    world = World()
    response = open_form(world.client, "character", world.bor.pk).send(
        {"sheet-speed": "legendary"}, preview=1
    )
    assert response.context["derived"]["figures"][0][1] == 7
    assert world.sheet("Bor").speed == "average"


def test_a_proposal_changes_only_what_the_player_changed_and_only_when_accepted():
    world = World()
    form = open_form(world.guest, "propose", world.players["Bor"].link.token, world.bor.pk)
    open_form(world.client, "character", world.bor.pk).send({"sheet-strength": "poor"})
    assert form.send({"sheet-speed": "good"}, note="I trained").status_code == 302
    assert (world.bor.proposal.changes, world.sheet("Bor").speed) == ({"speed": "good"}, "average")
    page = world.client.get(reverse("review", args=[world.bor.proposal.pk]))
    assert says(page, "I trained")
    assert [form_in(page).send({"sheet-armed": "good"}).status_code for _click in range(2)] == [302, 302]
    sheet = world.sheet("Bor")
    assert (sheet.speed, sheet.strength, sheet.armed) == ("good", "poor", "good")


def test_a_new_sheet_becomes_the_players_character():
    world = World()
    open_form(world.guest, "propose_new", world.token).send({"sheet-speed": "good"}, name="Cilla")
    link = world.players["Ada"].link
    form = open_form(world.client, "review", link.proposals.get(name="Cilla").pk)
    assert says(form.send(name="Bor"), "already has a character of that name")
    assert form.send().status_code == 302
    assert link.characters.get(name="Cilla").sheet["speed"] == "good"


def test_a_declined_proposal_leaves_the_sheet():
    world = World()
    world.client.post(reverse("decline", args=[world.propose("Bor", world.bor, speed="good").pk]))
    assert (world.sheet("Bor").speed, world.players["Bor"].link.proposals.count()) == ("average", 0)


def test_a_mount_goes_to_its_new_rider():
    world = World("fallathan")
    open_form(world.client, "mount", world.ada.mount_id).send(rider=world.bor.pk)
    assert (world.sheet("Ada").mount, world.sheet("Bor").mount.name) == (None, "Grom")

"""A proposal changes only what its player changed, and neither side loses work or is left guessing."""

import pytest
from django.urls import reverse

from characters.services import proposals
from characters.services.sheets import save_character
from core.shapes import parse
from tests.combat.record.games import Page
from tests.combat.views.forms import form_in


def propose(player, character, name=None, **changes):
    sheet = (character.read_sheet() if character else player.campaign.sheet_shape()).dump() | changes
    return proposals.propose(
        player.link, character, name or character.name, parse(player.campaign.sheet_shape, sheet)
    )


def edit(character, **changes):
    character.refresh_from_db()
    save_character(character, parse(character.campaign.sheet_shape, character.read_sheet().dump() | changes))


@pytest.mark.parametrize("ruleset", ["fallathan"])
def test_a_later_name_and_a_mounts_wound_outlive_an_earlier_proposal(player, ada):
    edit(ada, mount={"name": "Grom"})
    waiting = propose(player, ada, mount={"name": "Piorun"})
    edit(ada, mount={"name": "Grom", "hp_lost": 300})
    ada.name = "Łucja"
    save_character(ada, ada.read_sheet())
    saved = proposals.accept_proposal(waiting, None, {})
    assert (saved.name, saved.read_sheet().mount.name, saved.read_sheet().mount.hp_lost) == (
        "Łucja",
        "Piorun",
        300,
    )


@pytest.mark.parametrize("new", [False, True])
def test_corrections_survive_a_proposal_that_is_sent_again(player, ada, gm_client, new):
    character, name = (None, "Cid") if new else (ada, "Ada")
    url = reverse("review", args=[propose(player, character, name, speed="good").pk])
    typed = form_in(gm_client.get(url)).data | {"sheet-armed": "poor"}
    for speed in ("poor", "excellent"):
        propose(player, character, name, speed=speed)

    refused = gm_client.post(url, typed)
    assert "has sent this sheet again" in Page(refused, 409).text
    assert gm_client.post(url, form_in(refused).data).status_code == 302
    sheet = player.campaign.characters.get(name=name).read_sheet()
    assert (sheet.speed, sheet.armed) == ("excellent", "poor")


def test_a_player_learns_of_a_refusal_and_can_withdraw(player, ada, gm_client, client):
    home = player.link.get_absolute_url()
    gm_client.post(
        reverse("decline", args=[propose(player, ada, speed="legendary").pk]), {"reason": "Za szybko"}
    )
    assert "The GM has declined your sheet: Ada – Za szybko" in Page(client.get(home)).text
    client.post(reverse("dismiss_verdicts", args=[player.link.token]))

    waiting = propose(player, ada, speed="good").pk
    client.post(reverse("withdraw_proposal", args=[player.link.token, waiting]))
    assert not {"declined", "Waiting"} & set(Page(client.get(home)).text.split())
    assert (
        "settled in the meantime" in Page(gm_client.get(reverse("review", args=[waiting]), follow=True)).text
    )


def test_both_are_told_that_a_running_fight_keeps_its_sheet(player, ada, fight, gm_client, client):
    waiting = propose(player, ada, speed="good")
    assert fight.get_absolute_url() in Page(gm_client.get(reverse("review", args=[waiting.pk]))).values(
        "href"
    )
    assert "another version" not in Page(client.get(player.link.get_absolute_url())).text
    proposals.accept_proposal(waiting, None, {})
    assert "another version of the sheet" in Page(client.get(player.link.get_absolute_url())).text

"""One stored row with a key that the code does not know spoils only itself."""

import pytest
from django.urls import reverse

from characters.models import Character, Mount, Proposal
from combat.models import Entry, Fight, Publication, SavedSetup
from combat.services import fights, lineups
from tests.api.client import Caller
from tests.cast import add_character, declare

CANNOT = "cannot read"
ROWS = {
    "entry": (Entry, "data", {"kind": "declare"}),
    "state": (Publication, "state", {}),
    "sheet": (Character, "sheet", {"name": "Ada"}),
    "mount": (Mount, "sheet", {}),
    "set-up": (SavedSetup, "setup", {}),
    "proposal": (Proposal, "changes", {}),
}


@pytest.fixture
def ruleset():
    return "fallathan"


@pytest.fixture(autouse=True)
def _one_of_each(gm, fight, player, ada):
    declare(player, fight, "Ada")
    add_character(gm.campaign, "Rider", mount={})
    SavedSetup.objects.create(campaign=gm.campaign, name="Usual", setup=fight.setup)
    Proposal.objects.create(player=player.link, character=ada, name="Ada", changes={})
    other = fights.create(gm, "Sound fight")
    lineups.add(gm, other, ["Wolf"], "Wolves")
    lineups.add(gm, other, ["Hound"], "Hounds")
    fights.start(gm, other)


def spoil(name):
    model, field, which = ROWS[name]
    row = model.objects.filter(**which).earliest("pk")
    stored = getattr(row, field)
    (stored["combatants"][0]["sheet"] if name == "state" else stored)["from_the_future"] = 1
    row.save()
    return row


@pytest.mark.parametrize("name", ROWS)
def test_every_list_opens(name, user, gm_client, campaign, player, moderator):
    spoil(name)
    pages = [reverse(page, args=[campaign.pk]) for page in ("campaign", "roster", "mounts", "links")]
    for page in ["/", *pages, player.link.get_absolute_url(), moderator.link.get_absolute_url()]:
        assert gm_client.get(page).status_code == 200, page
    assert "Sound fight" in gm_client.get("/").text
    caller = Caller(user)
    for kind in ("fights", "characters", "mounts", "setups", "proposals", "links"):
        listed = caller.get(f"campaigns/{campaign.pk}/{kind}/")
        assert len(listed["results"]) + len(listed.get("unreadable", [])) == listed["count"] > 0


@pytest.mark.parametrize("name", ["entry", "state"])
def test_the_broken_fight_is_named_and_its_own_page_says_why(name, gm_client, fight, player, caplog):
    spoil(name)
    for page in ("/", player.link.get_absolute_url()):
        assert "<b>Ambush</b>: This is stored in a form" in gm_client.get(page).text
    assert f"Fight {fight.pk} cannot be read" in caplog.text
    Fight.objects.exclude(pk=fight.pk).delete()
    assert "No fight is under way" not in gm_client.get("/").text
    own = gm_client.get(fight.get_absolute_url())
    assert (own.status_code, CANNOT in own.text) == (503, True)


def test_a_list_of_the_api_says_what_it_left_out(user, campaign):
    broken = spoil("sheet")
    listed = Caller(user).get(f"campaigns/{campaign.pk}/characters/")
    assert [each["name"] for each in listed["results"]] == ["Bor", "Rider"]
    assert [(each["id"], CANNOT in each["message"]) for each in listed["unreadable"]] == [(broken.pk, True)]

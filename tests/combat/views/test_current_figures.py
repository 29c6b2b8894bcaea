"""Every page that shows a figure shows the current one, and kept losses are healed from the sheet's page."""

import pytest
from django.urls import reverse

from characters.services.sheets import change_character
from combat.services import ending, fights
from tests.combat.record.games import Page
from tests.combat.services.party import Party

pytestmark = pytest.mark.django_db


@pytest.fixture
def hurt(client):
    """Ada has lost 300 hit points and her horse, in a fight that is still running."""
    party = Party("fallathan", start=False, mode="full")
    sheet = {"dexterity": 780, "off_hand": "small", "mount": {"name": "Grom", "type": "light"}}
    party.ada = change_character(party.campaign.characters.get(name="Ada"), {"sheet": sheet})
    party.start()
    party.correct("Ada", hp=1700, mount_hp=0)
    client.force_login(party.user)
    return party


def end(party):
    ending.end(party.gm, party.fight, [each.key for each in ending.keepable(party.open_round)])


def test_the_trackers_panel_has_the_figures_that_the_fight_rolls_with(client, hurt):
    hurt.step("effect", "Ada", name="Hex", modifier=-30)
    hurt.declare("Ada", {"do": "attack", "target": "Bandit"})
    rolled = hurt.drafted()[0].figures["hit"]["threshold"]
    text = Page(client.get(reverse("combatant", args=[hurt.fight.pk, hurt.id("Ada")]))).text
    assert rolled < 750
    for figure in ("Hit points1700/2000", f"one-handed weapon{rolled}", "Grom: Hit points0/2700"):
        assert figure in text


def test_mounts_set_ups_and_the_roster_show_the_wounded_and_the_dead(client, hurt):
    end(hurt)
    planned = fights.create(hurt.gm, "The mill", hurt.fight.setup)
    assert "StatusdeadHit points0/2700" in Page(client.get(reverse("mounts", args=[hurt.campaign.pk]))).text
    for address in (planned.get_absolute_url(), reverse("roster", args=[hurt.campaign.pk])):
        text = Page(client.get(address)).text
        assert ("1700/2000 HP" in text, "Grom: −2700 HP" in text) == (True, True)


def test_each_loss_is_listed_on_the_sheet_and_healed_alone_however_often_it_is_pressed(client, hurt):
    end(hurt)
    page = Page(client.get(hurt.ada.get_absolute_url()))
    assert "−300 HP The ford" in page.text
    own, mounts = (attrs["value"] for _tag, attrs in page.tags if attrs.get("name") == "record")
    for key, left in ((mounts, (300, 0)), (mounts, (300, 0)), (own, (0, 0))):
        client.post(reverse("heal_character", args=[hurt.ada.pk]), {"record": key})
        assert (hurt.sheet("Ada").hp_lost, hurt.sheet("Ada").mount.hp_lost) == left
    assert "Not yet healed" not in Page(client.get(hurt.ada.get_absolute_url())).text


def test_a_second_mount_says_what_becomes_of_the_first(client, hurt):
    address = reverse("new_mount", args=[hurt.campaign.pk])
    assert "Ada (mount: Grom)" in Page(client.get(address)).text
    sheet = {"sheet-name": "Ash", "sheet-species": "horse", "sheet-type": "base", "sheet-armour": "none"}
    reply = client.post(address, {"rider": hurt.ada.pk, **sheet}, follow=True)
    assert "now has no rider: Grom." in Page(reply).text
    assert (hurt.sheet("Ada").mount.name, hurt.campaign.mounts.count()) == ("Ash", 2)

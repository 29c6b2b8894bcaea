"""A GM or a moderator decides a dispute on its page."""

import pytest
from django.test import Client
from django.urls import reverse

from characters.models import Role
from characters.services.links import create_link
from combat.services import disputing, posting
from rules.engine.declarations import Dispute
from tests.cast import client_of
from tests.combat.services.party import Posters, melee
from tests.combat.views.forms import form_in, says

pytestmark = pytest.mark.django_db

CLAIMS = {"modifiers": [{"name": "sunlight", "value": 5}, {"name": "high ground", "value": 2}], "severity": 5}
ASKED = Dispute(modifiers=("sunlight",), severity=3, reason="It is <night>")


def object_to(party, who="Bor"):
    disputing.dispute(party.viewer(who), party.fight, party.id(who), 1, ASKED)


def moderating(party):
    link = create_link(party.campaign, Role.MODERATOR, "Milo")
    return link, reverse("moderator:decide", args=[link.token, party.fight.pk, party.id("Bor"), 1])


@pytest.fixture
def duel():
    party = Posters()
    party.post("Bor", link="https://forum.example/p/1")
    party.post("Ada", melee("Bor", **CLAIMS))
    posting.link(party.viewer("Ada"), party.fight, party.id("Ada"), "https://forum.example/p/2")
    object_to(party)
    return party


def settled(party):
    return party.open_round.state.posting.waiting[0].decision


@pytest.mark.parametrize(
    ("chosen", "modifiers", "severity"),
    [
        ({"verdict": "uphold", "modifiers": "sunlight"}, [], None),
        ({"verdict": "grant"}, ["sunlight"], 3),
        ({"verdict": "terms", "modifiers": "high ground", "severity": "4"}, ["high ground"], 4),
    ],
)
def test_a_moderator_finds_a_dispute_and_decides_it(duel, chosen, modifiers, severity):
    (link, url), client = moderating(duel), Client()
    assert says(client.get(link.get_absolute_url()), url)
    page = client.get(url)
    for text in ("sunlight", "high ground", "forum.example/p/1", "forum.example/p/2", "Ada's player"):
        assert says(page, text)
    assert "It is &lt;night&gt;" in page.text
    sent = form_in(page).data | chosen | {"reason": "Read the thread"}
    assert client.post(url, sent).url == link.get_absolute_url()
    assert settled(duel) == {"modifiers": modifiers, "severity": severity, "reason": "Read the thread"}
    assert not says(client.get(link.get_absolute_url()), url)
    assert client.post(url, sent).status_code == 409
    assert duel.fight.entries.filter(actor="Milo").count() == 1


def test_the_campaigns_page_leads_its_gm_to_the_dispute(duel):
    client, url = client_of(duel.user), reverse("decide", args=[duel.fight.pk, duel.id("Bor"), 1])
    assert says(client.get(duel.campaign.get_absolute_url()), url)
    assert client.post(url, {"verdict": "grant"}).status_code == 422
    assert settled(duel) is None
    assert client.post(url, {"verdict": "grant", "reason": "Fair"}).status_code == 302
    assert duel.turns()["Bor"] == "due"


def test_a_decision_that_comes_too_late_changes_nothing_and_shows_its_reason(duel):
    _link, url = moderating(duel)
    sent = form_in(Client().get(url)).data | {"verdict": "uphold", "reason": "It was noon"}
    disputing.accept(duel.viewer("Ada"), duel.fight, duel.id("Bor"), 1)
    reply = Client().post(url, sent)
    assert says(reply, "settled meanwhile")
    assert says(reply, "It was noon")
    assert settled(duel)["modifiers"] == ["sunlight"]


def test_a_moderator_learns_nothing_of_the_hidden():
    party = Posters(npcs=("Lurker", "Bandit"))
    party.post("Lurker", melee("Bor", **CLAIMS))
    party.post("Ada", melee("Lurker", **CLAIMS))
    object_to(party)
    object_to(party, "Lurker")
    party.step("hide", "Lurker")
    (link, url), lurker = moderating(party), party.id("Lurker")
    home, page = Client().get(link.get_absolute_url()), Client().get(url)
    assert home.text.count("/disputes/") == 1
    assert says(page, "someone unseen")
    for reply in (home, page):
        assert "Lurker" not in reply.text
        assert lurker not in reply.text
    assert says(Client().get(url.replace(party.id("Bor"), lurker)), "not in dispute")

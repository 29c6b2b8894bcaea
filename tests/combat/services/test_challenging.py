import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils import timezone

from characters.services.campaigns import update_campaign
from characters.services.links import revoke_link
from characters.services.sheets import save_character
from combat.models import Challenge
from combat.services import challenging
from combat.services.challenging import Terms
from core.errors import Refusal, Stale
from core.shapes import parse
from tests.combat.record.games import Page
from tests.combat.services.party import Party, challenge

pytestmark = pytest.mark.django_db


def forum(ruleset="segments"):
    return Party(ruleset, players=("Ada", "Bor", "Cili"), start=False)


def accept(party, who, sent, seen=None):
    return challenging.accept(party.players[who], sent, seen)


def news(party, who):
    return [each.is_open for each in challenging.news_for(party.players[who])]


@pytest.mark.parametrize(("ruleset", "by_posts"), [("segments", True), ("fallathan", False)])
def test_the_last_to_accept_starts_a_fight_that_needs_no_gm(ruleset, by_posts):
    party = forum(ruleset)
    sent = challenge(party, "Ada", "Bor", "Cili", round_hours=24)
    assert accept(party, "Bor", sent) is None
    party.fight = accept(party, "Cili", sent)
    fight = party.stored()
    assert (fight.by_posts, fight.players_own, fight.self_publishing) == (by_posts, True, True)
    assert (fight.name, fight.round_hours) == ("Ada – Bor – Cili", 24)
    assert {party.combatant(name).side for name in party.names()} == {"Ada", "Bor", "Cili"}
    assert party.open_round.round.deadline > timezone.now()
    assert news(party, "Ada") == []


def test_a_fallathan_duel_plays_its_turn_once_both_have_declared():
    party = forum("fallathan")
    party.fight = accept(party, "Bor", challenge(party, "Ada", "Bor"))
    party.declare("Ada", {"do": "attack", "target": "Bor"})
    assert party.stored().round == 1
    party.declare("Bor", {"do": "attack", "target": "Ada"})
    assert party.stored().round == 2


def test_sending_or_accepting_twice_makes_one_fight():
    party = forum()
    sent = challenge(party, "Ada", "Bor")
    assert challenge(party, "Ada", "Bor") == sent
    with pytest.raises(Stale, match="open already"):
        challenge(party, "Bor", "Ada")
    party.fight = accept(party, "Bor", sent)
    assert accept(party, "Bor", sent) == party.fight
    assert party.campaign.fights.filter(players_own=True).count() == 1
    assert party.condition("Ada").facing == party.id("Bor")


def test_nobody_is_held_to_terms_that_they_have_not_read():
    party = forum()
    sent = challenge(party, "Ada", "Bor", "Cili")
    accept(party, "Bor", sent, "1")
    challenging.counter(party.players["Cili"], sent, Terms(options={"hits": "honour"}), "1")
    with pytest.raises(Stale):
        accept(party, "Ada", sent, "1")
    assert accept(party, "Ada", sent, "2") is None
    party.fight = accept(party, "Bor", sent, "2")
    assert party.open_round.state.options.hits == "honour"


def test_a_refusal_ends_it_and_the_others_are_told_until_they_put_it_away():
    party = forum()
    sent = challenge(party, "Ada", "Bor")
    challenging.decline(party.players["Bor"], sent)
    assert (news(party, "Ada"), news(party, "Bor")) == ([False], [])
    with pytest.raises(Stale, match="is off"):
        accept(party, "Bor", sent)
    challenging.decline(party.players["Ada"], sent)
    assert news(party, "Ada") == []
    assert challenge(party, "Ada", "Bor") != sent


def test_only_those_in_a_challenge_reach_it():
    party = forum()
    sent = challenge(party, "Ada", "Bor")
    with pytest.raises(Http404):
        accept(party, "Cili", sent)
    bor, ada = (party.campaign.characters.get(name=name) for name in ("Bor", "Ada"))
    for viewer in (party.players["Cili"], party.gm):
        with pytest.raises(PermissionDenied):
            challenging.send(viewer, [[bor], [ada]], Terms())


def test_a_campaign_that_stops_allowing_them_starts_no_more():
    party = forum()
    sent = challenge(party, "Ada", "Bor")
    update_campaign(party.campaign, allows_challenges=False)
    with pytest.raises(Refusal, match="not allowed"):
        accept(party, "Bor", sent)
    assert not challenging.rivals(party.players["Ada"]).exists()


def test_a_challenge_that_could_never_be_fought_is_refused_and_not_kept():
    party = forum()
    party.character("Wolf", npc=True)
    revoke_link(party.players["Cili"].link)
    bor = party.campaign.characters.get(name="Bor")
    save_character(bor, parse(party.campaign.sheet_shape, {"wounds": [{"severity": 7}]}))
    for whom, why in [
        ("Wolf", "no other"),
        ("Cili", "no other"),
        ("Ada", "both sides"),
        ("Bor", "badly hurt"),
    ]:
        with pytest.raises(Refusal, match=why):
            challenge(party, "Ada", whom)
    assert not Challenge.objects.exists()


def test_one_player_cannot_flood_the_others(monkeypatch):
    monkeypatch.setattr(challenging, "MAX_OPEN", 1)
    party = forum()
    challenge(party, "Ada", "Bor")
    with pytest.raises(Refusal, match="too many"):
        challenge(party, "Ada", "Cili")
    assert challenge(party, "Bor", "Cili")


def test_other_terms_are_shown_beside_the_old_ones_and_keep_the_note(client):
    party = forum()
    sent = challenge(party, "Ada", "Bor", round_hours=24, note="At dawn")
    challenging.counter(party.players["Bor"], sent, Terms(options={"hits": "honour"}, round_hours=None))
    text = Page(client.get(party.players["Ada"].link.get_absolute_url())).text
    assert "Hoursforaturn24nodeadlineHitsbydice" in text.replace(" ", "")
    assert "At dawn" in text


def test_a_rematch_has_a_name_of_its_own():
    party = forum()
    names = [accept(party, "Bor", challenge(party, "Ada", "Bor")).name for _thrice in range(3)]
    assert names == ["Ada – Bor", "Ada – Bor (2)", "Ada – Bor (3)"]


def test_terms_cannot_promise_initiative_post_by_post():
    with pytest.raises(Refusal, match="whole rounds for initiative"):
        challenge(forum(), "Ada", "Bor", options={"order": "initiative"})

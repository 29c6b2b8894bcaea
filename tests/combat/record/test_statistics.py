import math
from itertools import product

import pytest
from django.urls import reverse

from combat.record import statistics
from combat.record.statistics import Luck
from combat.services import declaring, fights, lineups
from combat.state.open_round import OpenRound
from rules.engine.audience import GM, PUBLIC
from rules.engine.dice import KeyedDice
from tests.combat.record.games import HIT, MISS, Page, begin
from tests.combat.services.party import Party

pytestmark = pytest.mark.django_db


def course(game, name, audience=GM):
    return next(each for each in statistics.courses(game.fight, audience) if each.name == name)


def strike(game, dice, who="Ada", target="Bor"):
    game.attack(who, target, dice=dice)
    game.publish()


def test_the_tails_agree_with_every_way_the_dice_can_fall():
    chances = [0.1, 0.5, 0.75, 1.0, 0.3]
    by_hits = [0.0] * 6
    for hits in product((0, 1), repeat=5):
        by_hits[sum(hits)] += math.prod(p if hit else 1 - p for p, hit in zip(chances, hits, strict=True))
    assert Luck(5, 2, chances, 2).tails() == pytest.approx((sum(by_hits[:3]), sum(by_hits[2:])))


def test_the_normal_curve_takes_over_smoothly():
    exact = sum(math.comb(300, hits) * 0.4**hits * 0.6 ** (300 - hits) for hits in range(106))
    assert Luck(300, 105, [0.4] * 300, 105).tails()[0] == pytest.approx(exact, abs=0.002)


@pytest.mark.parametrize("ruleset", ["segments", "fallathan"])
def test_it_counts_the_hit_test_and_charts_what_the_tracker_showed(ruleset):
    game, lines, meters = begin(ruleset), [], {}
    for number in range(1, 5):
        for declaration in game.fight.ruleset.tactics(game.state, KeyedDice("x")):
            declaring.declare(game.gm, game.fight, declaration)
        game.publish()
        scene = OpenRound(game.fight).last_scene(GM)
        lines += [line for line in scene.lines if line.event.kind == "attack" and line.who == "Ada"]
        meters[number] = next(card for card in scene.cards if card.name == "Ada").standing.meters[-1]
    ada, purpose = course(game, "Ada"), {"segments": "attack", "fallathan": "hit"}[ruleset]
    assert ada.luck.attacks == len(lines)
    assert ada.luck.hits == sum(line.event.facts["passed"][purpose] for line in lines)
    assert ada.luck.expected == pytest.approx(sum(line.chance for line in lines))
    assert list(ada.meters) == {"segments": ["Wounds", "Fatigue"], "fallathan": ["Hit points"]}[ruleset]
    charted = ada.meters[str(meters[1].label)]
    assert [charted[number].value for number in meters] == [meter.value for meter in meters.values()]


def test_overridden_and_unpublished_attacks_are_left_out():
    game = begin()
    strike(game, MISS)
    game.attack("Ada", "Bor")
    game.rule("Ada", result="miss", reason="Mud")
    game.publish()
    strike(game, HIT)
    game.reopen("A slip")
    luck = course(game, "Ada").luck
    assert (luck.attacks, luck.hits) == (1, 0)


def test_a_hit_answered_on_honour_is_left_out():
    game = begin(start=False)
    lineups.set_options(game.gm, game.fight, {"hits": "honour"})
    fights.start(game.gm, game.fight)
    strike(game, MISS)
    game.attack("Ada", "Bor")
    game.resolve()
    game.step("answer", "Ada", action=1, question="hit", value="glancing")
    game.publish()
    assert course(game, "Ada").luck.attacks == 1


def test_the_public_learns_nothing_secret(client):
    game = begin(hidden=["Sniper"], veiled=["Ogre"])
    game.attack("Ogre", "Ada", dice=MISS)
    strike(game, HIT, target="Ogre")
    own = Page(game.client.get(reverse("charts", args=[game.fight.pk]))).text
    public = Page(client.get(game.public("record_charts"))).text
    for secret in ("Sniper", "Expected"):
        assert secret in own
        assert secret not in public
    assert "Hits: 1/1. The odds are not public." in public
    assert course(game, "Ogre").meters
    assert not course(game, "Ogre", PUBLIC).meters


def test_turning_odds_off_takes_the_expectation_from_the_public(client):
    game = begin()
    strike(game, MISS)
    assert "Expected" in Page(client.get(game.public("record_charts"))).text
    fights.configure(game.gm, game.fight, show_odds=False)
    assert "Expected" not in Page(client.get(game.public("record_charts"))).text


def test_a_long_run_of_misses_is_called_unusual_and_charted_at_intervals(client, monkeypatch):
    monkeypatch.setattr(statistics, "MOST_POINTS", 11)
    game = begin(start=False)
    lineups.set_options(game.gm, game.fight, {"fatigue": False})
    fights.start(game.gm, game.fight)
    for _round in range(20):
        strike(game, MISS)
    ada = course(game, "Ada")
    assert list(ada.meters["Wounds"]) == list(range(0, 21, 2))
    assert ada.luck.attacks == 20
    assert "Unusually bad luck." in Page(client.get(game.public("record_charts"))).text


def test_a_mount_is_charted_beside_its_rider_unless_their_figures_are_secret():
    party = Party("fallathan", start=False)
    party.add(party.character("Iga", mount={"name": "Grom"}), side="Guards")
    party.add("Raider", sheet={"mount": {"name": "Ash"}}, veiled=True)
    party.start()
    party.correct("Iga", mount_hp=2500)
    party.publish()
    party.fight.refresh_from_db()
    charted = course(party, "Iga", PUBLIC).meters["Grom: Hit points"]
    assert [meter.value for meter in charted.values()] == [3000, 2500]
    assert course(party, "Raider", PUBLIC).meters == {}

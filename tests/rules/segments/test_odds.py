"""The exact odds against every throw of the dice, played through the real engine."""

from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

from rules.engine import resolving
from rules.engine.declarations import Rulings
from tests.rules.fights import attack, fight, post


class Loaded(dict):
    def face(self, label, sides):
        purpose, index = label.split("/")[-2:]
        return self[purpose][int(index) - 1]


def pairs(sides):
    """Each unordered pair of faces, with its chance."""
    for faces in combinations_with_replacement(range(1, sides + 1), 2):
        yield faces, Fraction(len(set(faces)), sides**2)


def outcomes(played):
    """The round's events for every throw, with its chance. Saves are tried face by face where rolled."""
    ruleset, state = played.ruleset, played.rounds[0].state

    def play(**faces):
        dice = Loaded({"shield": [1], "bracer": [1]} | faces)
        return resolving.resolve(
            ruleset, state, played.rounds[1].moves[0].items, Rulings(ruleset.no_ruling), dice
        )[0]

    def branch(chance, **faces):
        events = play(**faces)
        save = next((roll for roll in events[0].rolls if roll.purpose not in faces), None)
        if save is None:
            yield events, chance
            return
        for face in range(1, save.sides + 1):
            yield from branch(chance / save.sides, **faces, **{save.purpose: [face]})

    for (own, one), (other, two) in product(pairs(10), pairs(6)):
        yield from branch(one * two, attack=own, defence=other)


@pytest.mark.parametrize(
    ("blow", "order", "ada", "bor"),
    [
        ({}, None, {}, {"start": {"wounds": 3}}),
        ({"severity": 7}, {"how": "parry", "extra": 2}, {"armed": "legendary"}, {"armour": "leather"}),
        ({"do": "shoot", "distance": 10}, None, {}, {"shield": True, "armour": "light"}),
        ({"do": "throw", "improvised": True}, {"how": "none"}, {"aiming": "good"}, {}),
        ({"do": "unarmed"}, None, {}, {"armour": "heavy"}),
        ({"place": "heart"}, {"save_from": 7}, {}, {"shield": True, "bracer": True}),
        ({"modifiers": [{"name": "wall", "value": -20}]}, None, {}, {"dexterity": "legendary"}),
        ({}, None, {"dexterity": "legendary"}, {"start": {"wounds": 7}}),
    ],
    ids=["plain", "parry", "shield", "halves", "stopped", "both saves", "hopeless", "helpless"],
)
def test_the_odds_are_what_the_engine_does(blow, order, ada, bor):
    played = fight([post("Ada", attack(dice=None, **blow)), post("Bor", defence=order)], ada=ada, bor=bor)
    harms, hits, clean, knock_outs = Counter(), 0, 0, 0
    for (event, *after), chance in outcomes(played):
        harms[event.facts["harm"]] += chance
        hits += chance * (event.facts["result"] != "miss")
        clean += chance * (event.facts.get("landing") == "clean")
        knock_outs += chance * bool(after)
    odds = played.ruleset.odds(played.events[0])
    named = {str(label): share for label, share in odds.outcomes}
    assert harms.total() == 1
    assert odds.hit == hits == Fraction(played.blows("chance")[0])
    assert {harm: share for harm, _high, share in odds.harm if share} == harms
    assert (named["A clean hit"], named.get("A knock-out", 0)) == (clean, knock_outs)

"""The odds against every throw of the dice, played through the real engine."""

from collections import Counter
from fractions import Fraction

import pytest

from rules.engine import resolving
from rules.engine.declarations import Rulings
from tests.rules.fallathan.arena import FULL, MAGE, RIDER, RULES, Fight, blow, jan, orc, post

LOW = 8  # no threshold but the hit test's is higher, so higher rolls differ only by critical bad luck
HOUSE = {
    "critical_luck": 2,
    "area_share": 60,
    "one_handed": {"damage": 3},
    "light_armour": {"stops": 2, "dodge": -1},
    "manoeuvres": [
        {"name": "Roar", "effect": "panicked", "effect_from": 90, "damage": 2},
        {"name": "Bash", "effect": "stunned", "effect_from": 40, "damage": -3},
    ],
}


class Unthrown(Exception):
    pass


class Scripted:
    def __init__(self, faces):
        self.faces = faces

    def face(self, label, sides):
        # A draw is asked for again as a d1000, only to be shown.
        if label not in self.faces:
            raise Unthrown(label, sides)
        return self.faces[label]


def throws(label, sides):
    """Each face with its chance. One face stands for a run of those that cannot differ."""
    if sides != 1000 or "/hit/" in label:
        return [(face, Fraction(1, sides)) for face in range(1, sides + 1)]
    low = [(face, Fraction(1, 1000)) for face in range(1, LOW + 1)]
    return [*low, (500, Fraction(950 - LOW, 1000)), (1000, Fraction(50, 1000))]


def every_way(state, posts):
    waiting = [({}, Fraction(1))]
    while waiting:
        faces, share = waiting.pop()
        try:
            yield share, *resolving.resolve(RULES, state, posts, Rulings(RULES.no_ruling), Scripted(faces))
        except Unthrown as die:
            waiting += [({**faces, die.args[0]: face}, share * part) for face, part in throws(*die.args)]


def outcomes(events, now):
    attack, kinds = events[0].facts, {(event.kind, event.facts.get("effect")) for event in events}
    return {
        "A knock-out": now.status != "fighting",
        "No hit points left": now.status in ("dead", "unconscious"),
        "A stun": ("afflicted", "stunned") in kinds,
        "Panic": ("afflicted", "panicked") in kinds,
        "A fall from the saddle": ("fall", None) in kinds,
        "A stray hit on the mount": attack["result"] == "stray",
        "The mount's death": attack.get("at_mount") and not now.mount_hp,
    }


PLAYER = {"npc": False}
ALL = {"mode": "full", "endurance": "all"}
FRAIL = {"hp": 10, "dexterity": 7, "endurance": 5, "willpower": 4, "luck": 3}
CASES = {
    "plain": (jan(dexterity=300, strength=12), orc(hp=10), {}, {}, False),
    "dodge and endurance": (
        jan(dexterity=5, strength=6),
        orc({"hp": 6}, **FRAIL, armour="light"),
        ALL,
        {},
        True,
    ),
    "by margin": (
        jan(dexterity=4, strength=5),
        orc({"hp": 5}, **FRAIL),
        {**ALL, "damage": "margin"},
        {},
        False,
    ),
    "area and panic": (
        jan(**MAGE, willpower=12, intelligence=15),
        {**orc({"hp": 7}, **FRAIL), **PLAYER},
        ALL,
        {"do": "cast", "area": True},
        False,
    ),
    "manoeuvre and panic": (
        jan(**MAGE, willpower=40, intelligence=9),
        {**orc(hp=13, willpower=4), **PLAYER},
        {},
        {"do": "cast", "manoeuvre": "Roar"},
        False,
    ),
    "stunning manoeuvre": (jan(dexterity=9, strength=9), orc(**FRAIL), ALL, {"manoeuvre": "Bash"}, False),
    "at a rider": (jan(dexterity=120, strength=9), orc({"mount_hp": 60}, hp=12, **RIDER), FULL, {}, False),
    "charge": (jan(dexterity=230, strength=20, **RIDER), orc(hp=520), FULL, {"do": "charge"}, False),
    "at the mount": (
        jan(dexterity=404, strength=110, **RIDER),
        orc({"mount_hp": 508}, dexterity=205, **RIDER),
        FULL,
        {"do": "charge", "at_mount": True},
        False,
    ),
    "kick": (
        jan(**RIDER),
        orc(hp=800),
        FULL,
        {"do": "kick", "modifiers": [{"name": "mud", "value": -497}]},
        False,
    ),
    "charge and endurance": (
        jan(dexterity=204, strength=4, **RIDER),
        orc(hp=505, endurance=8),
        ALL,
        {"do": "charge"},
        False,
    ),
    "no mage": (jan(), orc(), {}, {"do": "cast"}, False),
}


@pytest.mark.parametrize("case", CASES)
def test_the_odds_are_those_of_the_engine(case):
    attacker, target, options, keys, dodges = CASES[case]
    fight = Fight([attacker, target], options=options, house=HOUSE)
    posts = [post("Jan", blow("Orc", **keys)), post("Orc", *["dodge"] * dodges)]
    posts = [fight.declaration(one) for one in posts]
    odds = RULES.odds(resolving.rehearse(RULES, fight.state, posts)[0][0])
    hit, harms, happened = Fraction(0), Counter(), Counter()
    for share, events, after in every_way(fight.state, posts):
        facts = events[0].facts
        hit += share * (facts["result"] in ("hit", "dodged"))
        harms[facts["harm"] if facts["result"] == "hit" else 0] += share
        for name, so in outcomes(events, after.conditions[fight.id("Orc")]).items():
            if so:
                happened[name] += share
    assert odds.hit == hit
    assert len(odds.harm) <= 8
    assert sum(share for _low, _high, share in odds.harm) == 1
    for low, high, share in odds.harm:
        assert share == sum(part for harm, part in harms.items() if low <= harm <= high)
    assert {str(label): share for label, share in odds.outcomes if share} == happened

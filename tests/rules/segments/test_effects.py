"""Effects added twice, and what the working says of costs."""

import pytest

from rules.engine.audience import GM, PUBLIC
from rules.engine.state import Effect
from tests.rules.fights import CLEAN, attack, everything_shown, fight, post, ruling

PARRY = post("Bor", defence={"how": "parry", "extra": 1})


def hex_(name="Hex", **more):
    return {"gm": "effect", "who": "Bor", "name": name, **more}


def borne(played):
    return played.state.effects.get(played.id("Bor"))


def working(played, reader=PUBLIC):
    return [str(line.wording.working[-1].text) for line in played.scene(reader).lines]


@pytest.mark.parametrize(
    ("first", "second", "stands", "said"),
    [
        ({"rounds": 5}, {"rounds": 1}, (5, 0), "already in force, and the longer one stands"),
        ({}, {"rounds": 1}, (None, 0), "already in force, and the longer one stands"),
        ({"rounds": 2}, {}, (None, 0), "already in force, and now lasts longer"),
        (
            {"modifier": -3},
            {"modifier": -1},
            (None, -3),
            "already in force; the stronger modifier stands: −3",
        ),
        ({"modifier": -1}, {"modifier": 2}, (None, 2), "already in force; the stronger modifier stands: +2"),
    ],
)
def test_the_longer_and_the_stronger_stand_and_the_post_says_so(first, second, stands, said):
    played = fight([hex_("HEX", **first)], [hex_(**second)])
    assert borne(played) == (Effect("Hex", *stands),)
    assert [str(line.wording.outcome) for line in played.scene().lines] == [said]


def test_a_secret_modifier_stays_secret_when_it_is_replaced():
    def shown(modifier):
        return everything_shown(fight([hex_(), hex_(modifier=modifier)], bor={"veiled": True}).scene())

    assert shown(0) == shown(-3)


@pytest.mark.parametrize(("rounds", "end"), [(5, "round 5"), (None, "the fight")])
def test_a_lasting_spell_does_not_erase_a_longer_effect(rounds, end):
    spell = {"do": "spell", "name": "hex", "target": "Bor", "lasting": True}
    played = fight([hex_(rounds=rounds, modifier=-2), post("Ada", spell)], options={"segments": False})
    assert borne(played) == (Effect("hex", rounds, -2),)
    said = f"already in force, and the longer one stands; lasts to the end of {end}"
    assert str(played.scene().lines[1].wording.outcome) == said


def test_an_effect_is_lifted_in_any_case_and_only_once():
    lift = {"gm": "lift", "who": "Bor", "name": "hEX"}
    played = fight([hex_()], [lift, lift])
    assert (borne(played), [event.facts for event in played.events]) == (None, [{"name": "Hex"}])


def test_a_budget_says_what_fatigue_took():
    fresh, tired = (fight(ada={"start": {"fatigue": points}}).scene().cards[0].standing for points in (0, 2))
    assert str(tired.budget) == f"{fresh.meters[0].value - 2} segments (fatigue −2)"
    assert str(tired.short_budget) == f"{fresh.meters[0].value - 2} segments"


def test_the_working_says_what_a_blow_and_its_defence_cost():
    assert working(fight([post("Ada", attack()), PARRY])) == [
        "The attack: 2 segments; The defence: 3 segments"
    ]
    assert working(fight([post("Ada", attack(paired=True))])) == [
        "Both blows: 3 segments; The defence: 1 segment",
        "The defence: 1 segment",
    ]
    blocked = fight([post("Ada", attack(dice=CLEAN | {"shield": [6]}))], bor={"shield": True})
    assert working(blocked) == ["The attack: 2 segments; The defence: 3 segments"]


def test_what_a_secret_defence_cost_is_for_the_gm():
    played = fight([post("Ada", attack()), PARRY], bor={"veiled": True})
    assert working(played) == ["The attack: 2 segments"]
    assert working(played, GM) == ["The attack: 2 segments; The defence: 3 segments"]


def test_lands_as_stands_at_as_rolled_until_the_gm_chooses():
    def quick(*rulings):
        return fight([post("Ada", attack(dice=CLEAN)), *rulings]).scene(GM).lines[0].wording.quick

    assert str(quick().options[quick().value]) == "as rolled"
    assert quick(ruling(severity=4)).value == "4"


@pytest.mark.parametrize(("ruled", "step"), [({}, "glancing 3"), ({"severity": 5}, "lands as 5")])
def test_the_working_credits_a_ruled_severity_to_the_ruling(ruled, step):
    blow = attack("Bor", severity=4, dice={"attack": [6, 6], "defence": [3, 3]})
    played = fight([post("Ada", blow), ruling("Ada", **ruled)])
    (line,) = played.scene(PUBLIC).lines
    assert line.event.facts["landing"] == "glancing"
    assert any(f"Severity 4 → {step} →" in str(each.text) for each in line.wording.working)


def test_effects_end_in_the_order_of_joining_however_they_were_stored():
    played = fight([hex_(rounds=1), hex_(rounds=1, who="Ada")])
    assert [line.who for line in played.scene(PUBLIC).lines][-2:] == ["Ada", "Bor"]

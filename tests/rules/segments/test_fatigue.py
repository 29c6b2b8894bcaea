import pytest

from rules.engine import resolving
from tests.rules.fights import attack, correct, fight, post

WORK = [post("Ada", *["stand"] * 7)]


@pytest.mark.parametrize(
    ("ada", "rounds"),
    [
        ({}, 7),
        ({"armour": "leather"}, 6),
        ({"armour": "light"}, 6),
        ({"armour": "heavy"}, 4),
        ({"start": {"rested": True}}, 14),
        ({"start": {"rested": True}, "armour": "light"}, 12),
    ],
)
def test_rounds_to_the_first_point_at_a_segment_a_round(ada, rounds):
    fatigue = fight(*[[post("Ada", "stand")]] * 14, ada=ada).each_round("Ada", "fatigue")
    assert fatigue.index(1) + 1 == rounds


@pytest.mark.parametrize(
    ("ada", "rounds"),
    [({"armour": "leather"}, 7), ({"armour": "light"}, 6), ({"start": {"rested": True}}, 7)],
)
def test_only_light_armour_bears_on_the_second_point(ada, rounds):
    fatigue = fight(*[[post("Ada", "stand")]] * 21, ada=ada).each_round("Ada", "fatigue")
    assert fatigue.count(1) == rounds


def test_fatigue_is_settled_at_the_rounds_end_and_the_remainder_carries_on():
    played = fight(*[WORK] * 5)
    assert played.each_round("Ada", "budget") == [4, 4, 3, 3, 2]
    assert played.each_round("Ada", "fatigue") == [0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("effort", "status", "event"),
    [(21, "fighting", "weary"), (28, "exhausted", "down"), (60, "fainted", "down")],
)
def test_fatigue_wearies_exhausts_and_fells(effort, status, event):
    played = fight(
        [post("Ada", *["other"] * (effort // 2), *["stand"] * (effort % 2))], options={"segments": False}
    )
    assert (played["Ada"]["status"], played.events[-1].kind) == (status, event)


def test_someone_who_flees_still_tires_but_has_fled():
    played = fight([correct("Ada", fatigue=3, effort=6, reserve=3), post("Ada", "flee")])
    assert (played["Ada"]["fatigue"], played["Ada"]["status"]) == (4, "fled")


def test_heavy_armour_does_not_tire_the_fallen():
    assert fight(*[[]] * 8, ada={"armour": "heavy", "start": {"wounds": 7}})["Ada"]["fatigue"] == 0


def test_without_fatigue_nobody_tires():
    assert fight(*[WORK] * 9, options={"fatigue": False})["Ada"]["fatigue"] == 0


@pytest.mark.parametrize(
    "ada", [{}, {"armour": "heavy"}, {"start": {"rested": True}}, {"speed": "legendary"}]
)
def test_the_outlook_foretells_what_keeping_the_pace_brings(ada):
    played = fight(*[WORK] * 30, ada=ada)
    before = played.rounds[0].state
    after = resolving.rehearse(played.ruleset, before, played.rounds[1].moves[0].items)[1]
    fatigue = played.each_round("Ada", "fatigue")
    _spent, following, pace = map(str, played.ruleset.outlook(before, after, played.id("Ada")))
    taken = f" (fatigue −{fatigue[0]})" if fatigue[0] else ""
    assert following == f"Next round: {played.each_round('Ada', 'budget')[1]} segments{taken}."
    assert f"point at the end of round {fatigue.index(1) + 1}," in pace
    assert pace.endswith(f"exhaustion at the end of round {fatigue.index(4) + 1}.")


def test_only_this_fights_wounds_are_offered_for_keeping():
    played = fight(
        [post("Ada", attack()), {"gm": "ruling", "who": "Ada", "action": 1, "harm": 2}],
        bor={"wounds": [2], "start": {"wounds": [2]}},
    )
    (loss,) = played.ruleset.losses.taken(played.state, played.id("Bor"))
    assert loss.change["severity"] == 2

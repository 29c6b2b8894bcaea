from rules.engine.dice import KeyedDice
from rules.engine.references import swapped
from tests.rules.fights import fight, person, post


def plans(*rounds, **more):
    played = fight(*rounds, **more)
    posts = played.ruleset.tactics(played.state, KeyedDice("plans"))
    named = (swapped(each, played.state.names()) for each in posts if each.actions)
    return {each.who: [(action.do, action.target) for action in each.actions] for each in named}


def test_something_is_kept_for_defence():
    assert plans()["Ada"] == [("melee", "Bor")]
    assert len(plans(ada={"speed": "very_good"})["Ada"]) == 2
    assert len(plans([post("Ada", "potion", defence={"how": "none"})])["Ada"]) == 2


def test_an_archer_shoots_as_often_as_the_rising_cost_allows():
    archer = {"speed": "legendary", "weapons": [{"name": "Bow", "kind": "shoot"}]}
    assert plans(ada=archer)["Ada"] == [("shoot", "Bor")]
    assert plans([], ada=archer)["Ada"] == [("shoot", "Bor")] * 3


def test_the_tired_save_up_for_a_blow():
    tired = {"start": {"fatigue": 3}}
    assert "Ada" not in plans(ada=tired)
    assert plans([], ada=tired)["Ada"] == [("melee", "Bor")]


def test_they_spread_out_from_the_most_hurt_and_leave_the_fallen_and_hidden_alone():
    others = [
        person("Ally", "guards"),
        person("Hurt", start={"wounds": 5}),
        person("Fallen", start={"wounds": 7}),
        person("Lurker", hidden=True, start={"wounds": 6}),
    ]
    found = plans(others=others)
    assert (found["Ada"], found["Ally"]) == ([("melee", "Hurt")], [("melee", "Bor")])
    assert "Fallen" not in found


def test_a_mob_takes_turns():
    assert len(plans(others=[person(f"Thief {n}") for n in range(9)])) == 1 + 3

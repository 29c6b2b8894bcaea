"""Budgets, crowding, and what actions cost."""

import pytest

from tests.rules.fights import CLEAN, answer, attack, correct, fight, person, post, ruling

FAST = {"speed": "very_good"}
DANCE = {"do": "ability", "effect": "shadow_dance"}
UNLIMITED = {"segments": False, "fatigue": False}


@pytest.mark.parametrize(
    ("grade", "segments", "stamina", "skill", "pain_limit"),
    [
        ("very_poor", 3, 5, 3, 6),
        ("poor", 3, 6, 3, 6),
        ("average", 4, 7, 4, 7),
        ("good", 4, 8, 5, 7),
        ("very_good", 5, 9, 6, 8),
        ("excellent", 6, 10, 7, 9),
        ("legendary", 7, 11, 8, 10),
    ],
)
def test_grades_give_their_figures(grade, segments, stamina, skill, pain_limit):
    sheet = dict.fromkeys(("speed", "endurance", "armed", "pain_tolerance"), grade)
    played = fight([post("Ada", attack())], ada=sheet)
    ada = played.combatant("Ada").sheet
    assert (played["Ada"]["budget"], ada.stamina, ada.pain_limit) == (segments, stamina, pain_limit)
    assert played.blows("potential") == [4 + skill]


def test_posts_are_played_in_posting_order():
    played = fight([post("Bor", "think"), post("Ada", "think")])
    assert played.actors == ["Bor", "Ada"]


def test_lasting_actions_follow_instant_ones_wherever_written():
    played = fight([post("Ada", {"do": "ability", "lasting": True}, "stand", attack())])
    assert [event.facts["do"] for event in played.events] == ["stand", "melee", "ability"]


def test_fresh_segments_go_first_and_a_reserve_lapses():
    played = fight([post("Ada", "other")], [post("Ada", "other", "other")], [], [], [])
    assert played.each_round("Ada", "budget") == [4, 6, 4, 8, 8]


def test_fatigue_never_takes_the_last_segment():
    assert fight([], ada={"speed": "poor", "start": {"fatigue": 3}})["Ada"]["budget"] == 1


def test_surprise_costs_one_round_and_gives_the_ambusher_nothing():
    played = fight([post("Bor", "stand")], [], bor={"start": {"surprise": 3}})
    assert played.each_round("Bor", "budget") == [1, 4]
    assert played.each_round("Ada", "budget")[0] == 4


def test_the_gm_can_surprise_later_and_charge_for_thought():
    played = fight([post("Bor", "potion")], [correct("Bor", surprise=2, startled=1)], [])
    assert played.each_round("Bor", "budget") == [4, 2, 5]
    assert played.condition("Bor").effort == 0


def gang(size, **more):
    return [person(f"G{n}", "gang", **FAST, **more) for n in range(size)]


def test_a_crowd_slows_those_who_act_less_than_those_who_wait():
    posts = [post(f"G{n}", *["stand"] * (n < 3), facing="Ada") for n in range(5)]
    played = fight(posts, others=gang(5))
    assert [played[f"G{n}"]["budget"] for n in range(5)] == [3, 3, 3, 1, 1]
    assert played["G4"]["reserve"] == 1


def test_the_first_attack_decides_facing_and_it_holds():
    first = post("G0", attack("Ada"), attack("Bor"), facing="Bor")
    played = fight([first, post("G1", attack("Ada"), attack("Ada"))], [], others=gang(2))
    assert played.each_round("G0", "budget") == [4, 4]


def test_someone_who_only_defends_is_idle():
    posts = [post("G0", attack("Ada")), post("G1", facing="Ada"), post("Ada", attack("G1"))]
    played = fight(posts, others=gang(2))
    assert (played["G0"]["budget"], played["G1"]["budget"], played["G1"]["spent"]) == (5, 4, 1)


@pytest.mark.parametrize(
    "more",
    [
        {"ada": {"start": {"wounds": 7}}, "others": gang(2)},
        {"others": [*gang(1), person("G1", "gang", hidden=True)]},
        {"others": [*gang(1), person("G1", "gang", start={"wounds": 7})]},
        {"others": gang(2), "options": {"crowding": False}},
    ],
    ids=["fallen opponent", "hidden ally", "fallen ally", "switched off"],
)
def test_no_crowd_forms(more):
    assert fight([post("G0", attack("Ada")), post("G1", attack("Ada"))], **more)["G0"]["budget"] == 5


@pytest.mark.parametrize(
    ("actions", "spent", "effort"),
    [
        ([attack()], 2, 2),
        ([attack(do="unarmed")], 2, 2),
        ([attack(paired=True)], 3, 3),
        ([attack(do="shoot")] * 2, 7, 7),
        ([attack(do="throw")] * 2, 5, 5),
        ([attack(do="throw"), attack(do="throw", improvised=True)], 7, 7),
        ([attack(do="throw"), attack(do="shoot")], 5, 5),
        (["other"], 2, 2),
        (["ability"], 1, 1),
        (["potion"], 4, 0),
        (["spell", "spell"], 6, 4),
        ([{"do": "spell", "lasting": True}], 4, 2),
        ([{"do": "spell", "segments": 1}], 1, 1),
        (["flee"], 4, 4),
        ([{"do": "flee", "range": "contact"}], 5, 5),
        ([{"do": "flee", "range": "far"}], 3, 3),
        ([{"do": "flee", "range": "clear"}], 0, 0),
        (["stand"], 1, 1),
        (["trick"], 1, 1),
        ([{"do": "trick", "segments": 3}], 3, 3),
        (["think"], 1, 0),
    ],
)
def test_actions_cost_segments_and_effort(actions, spent, effort):
    played = fight([post("Ada", *actions)], ada={"speed": "legendary", "endurance": "legendary"})
    assert (played["Ada"]["spent"], played.condition("Ada").effort) == (spent, effort)


def test_what_cannot_be_paid_is_dropped_and_the_rest_is_tried():
    played = fight([post("Ada", "other", "potion", "stand")])
    assert (played.dropped, played["Ada"]["spent"]) == (["no_time"], 3)


def test_a_dropped_throw_does_not_raise_the_next_ones_cost():
    played = fight([post("Ada", "stand", attack(do="throw", improvised=True), attack(do="throw"))])
    assert (played.dropped, played.blows("cost")) == (["no_time"], [2])


def test_the_gm_confirms_the_range_of_a_flight():
    run = post("Ada", {"do": "flee", "range": "far"})
    assert fight([run])["Ada"]["status"] == "fled"
    stopped = fight([run, answer("range", "contact")])
    assert stopped.dropped == ["no_time"]
    assert stopped.events[0].questions[0].value == "contact"


def test_a_slow_action_is_spread_only_with_leave_and_over_rounds_in_a_row():
    run = [post("Ada", {"do": "flee", "range": "contact"})]
    begun = [*run, ruling(waived=True)]
    assert fight(begun, run).each_round("Ada", "status") == ["fighting", "fled"]
    assert fight(begun, run)["Ada"]["spent"] == 1
    assert fight(begun, [post("Ada", "potion")], run).dropped == ["no_time"]


@pytest.mark.parametrize("spread", [True, False])
def test_a_second_potion_leaves_the_first_ones_payment_alone(spread):
    drinks = post("Ada", "stand", {"do": "potion", "spread": True}, {"do": "potion", "spread": spread})
    assert fight([drinks]).dropped == ["no_time"]
    assert fight([drinks], [post("Ada", "potion")])["Ada"]["spent"] == 1


def test_the_gm_states_what_a_spell_does():
    spell = post("Ada", {"do": "spell", "target": "Bor"})
    played = fight([spell, answer("outcome", "Flames"), ruling(harm=7)])
    assert (played.rolls, played.events[0].facts["outcome"], played["Bor"]["status"]) == ([], "Flames", "out")


def test_a_lasting_effect_covers_the_next_round():
    played = fight([post("Ada", {"do": "spell", "name": "Ward", "lasting": True})], [])
    assert [bool(each.state.effects) for each in played.rounds] == [False, True, False]


def test_a_dance_protects_from_its_post_to_the_next():
    strike = post("Ada", attack(dice=CLEAN, severity=1))
    played = fight([strike, post("Bor", DANCE)], [strike])
    assert played.each_round("Bor", "wounds") == [1, 1]
    assert (played.blows("result"), played.blows("chance"), played.rolls) == (["immune"], ["0"], [])
    assert (played["Ada"]["spent"], played["Bor"]["spent"]) == (2, 0)
    assert fight([post("Bor", DANCE)], [post("Bor"), strike]).blows("result") == ["hit"]
    assert fight([post("Bor", DANCE)], [], [strike]).blows("result") == ["hit"]


def test_a_dance_ends_with_the_dancers_fight():
    played = fight([post("Bor", DANCE)], [correct("Bor", wounds=7), post("Ada", attack(dice=CLEAN))])
    assert played.blows("result") == ["hit"]


def test_the_gm_can_overrule_a_dance():
    played = fight([post("Bor", DANCE), post("Ada", attack()), ruling(harm=2)])
    assert played["Bor"]["wounds"] == 2


def test_a_dance_needs_a_rounds_rest_unless_the_gm_says_otherwise():
    dance = [post("Ada", DANCE)]
    assert fight(dance, dance).dropped == ["cooldown"]
    assert fight(dance, dance, dance).dropped == []
    assert fight(dance, [*dance, ruling(waived=True)]).dropped == []
    tireless = {"powers": [{"name": "Dance", "effect": "shadow_dance", "cooldown": 0}]}
    assert fight(dance, dance, ada=tireless).dropped == []


def test_a_power_runs_out_of_uses():
    roar = {"do": "ability", "name": "Roar"}
    played = fight(
        [post("Ada", roar)], [post("Ada", roar, roar)], ada={"powers": [{"name": "Roar", "uses": 2}]}
    )
    assert played.dropped == ["used_up"]


def test_without_segments_nothing_is_dropped_or_owed():
    played = fight([post("Bor"), post("Ada", *[attack()] * 30)], options=UNLIMITED)
    assert (played.blows("defence"), played["Bor"]["borrowed"]) == (["dodge"] * 30, 0)


def test_initiative_is_a_d10_and_segments_rolled_once():
    posts = [post("Ada", "think"), post("Bor", "think")]
    played = fight(posts, posts, ada={"start": {"initiative": 1}}, bor=FAST, options={"order": "initiative"})
    ((roll,),) = [event.rolls for event in played.rounds[0].events]
    assert (roll.sides, played.condition("Bor").initiative) == (10, roll.faces[0] + 5)
    assert (played.actors, played.rolls) == (["Bor", "Ada"], [])

"""The GM's steps and rulings."""

from itertools import permutations

import pytest

from rules.engine import audience
from tests.rules.fights import CLEAN, attack, correct, document, fight, person, post, refusal, ruling

ROLLED = post("Ada", attack(dice=None), attack(dice=None))
BY_INITIATIVE = {"order": "initiative"}


def join(name, **more):
    return {"gm": "join", "combatant": person(name, **more)}


def effect(who, name="Dazzled", **more):
    return {"gm": "effect", "who": who, "name": name, **more}


def marks(played):
    return [str(mark) for line in played.scene().lines for mark in line.marks]


def test_the_same_seed_gives_the_same_dice_and_another_gives_others():
    assert fight([ROLLED]).rolls == fight([ROLLED]).rolls != fight([ROLLED], seed=1).rolls


def test_a_rounds_secret_outranks_the_seed():
    assert fight([ROLLED], secrets=["a" * 32]).rolls == fight([ROLLED], secrets=["a" * 32], seed=1).rolls


def test_a_forgotten_modifier_keeps_the_dice():
    before, after = fight([ROLLED]), fight([ROLLED, ruling(modifiers=[{"name": "fog", "value": -1}])])
    assert after.rolls == before.rolls
    assert (before.blows("attack"), after.blows("attack"), marks(after)) == (
        [8, 8],
        [7, 8],
        ["the GM's ruling"],
    )


def test_reordering_and_other_actions_keep_the_dice():
    busy = post("Ada", "think", *ROLLED["actions"])
    assert fight([post("Bor", "think"), busy], ada={"speed": "very_good"}).rolls == fight([ROLLED]).rolls


def test_a_reroll_changes_one_blow_and_is_marked():
    before, after = fight([ROLLED]), fight([ROLLED, ruling(reroll=1, reason="cocked die")])
    assert [roll.faces for roll in after.rolls[:2]] != [roll.faces for roll in before.rolls[:2]]
    assert after.rolls[2:] == before.rolls[2:]
    assert marks(after) == ["re-rolled – cocked die"]


def test_a_reroll_sets_entered_dice_aside():
    assert [roll.entered for roll in fight([post("Ada", attack()), ruling(reroll=1)]).rolls] == [0, 0]


def test_entered_dice_are_used_from_the_front_and_the_rest_is_rolled():
    played = fight([post("Ada", attack(dice={"attack": [3, 4, 5], "defence": [2]}))])
    rolled = fight([ROLLED]).rolls[1].faces[1]
    assert [(roll.faces, roll.entered) for roll in played.rolls] == [((3, 4), 2), ((2, rolled), 1)]
    assert marks(played) == ["dice entered by hand"]


def test_dice_ruled_for_one_blow_leave_the_next_its_own():
    blows = attack(paired=True, dice={"attack": [1, 2, 3, 4]})
    played = fight([post("Ada", blows), ruling(dice={"attack": [9, 9]})])
    assert [roll.faces for roll in played.rolls if roll.purpose == "attack"] == [(9, 9), (3, 4)]


@pytest.mark.parametrize(
    ("ruled", "harms"), [({"result": "miss"}, [0]), ({"harm": 1}, [1]), ({"dropped": True}, [])]
)
def test_an_override_stands_and_is_marked(ruled, harms):
    played = fight([post("Ada", attack(dice=CLEAN)), ruling(reason="mud", **ruled)])
    assert (played.blows("harm"), marks(played)[0]) == (harms, "overridden by the GM – mud")


def test_a_ruling_follows_its_actions_id_and_the_last_one_counts():
    blows = post("Ada", attack(id=9), attack(id=1))
    assert fight([blows, ruling(harm=1), ruling(result="hit")]).blows("harm") == [0, 3]


def test_removing_someone_drops_actions_at_them_and_keeps_them_in_old_rounds():
    posts = [post("Ada", attack()), post("Bor", attack("Ada"))]
    played = fight(posts, [*posts, *[{"gm": "leave", "who": "Bor"}] * 2])
    assert ([event.kind for event in played.events], played.actors) == (["left", "dropped"], ["Bor", "Ada"])
    assert played.dropped == ["target_gone"]
    assert [card.name for card in played.scene().cards] == ["Ada"]
    assert str(played.scene(number=1).lines[1].wording.text) == "Bor strikes at Ada"


@pytest.mark.parametrize("step", [join("Cid"), correct("Bor", initiative=99)], ids=["join", "initiative"])
def test_a_step_ticks_no_effect_and_changes_nobodys_dice(step):
    opening = [effect("Ada", rounds=3)]
    plain, changed = (fight(opening, [ROLLED, *more], options=BY_INITIATIVE) for more in ([], [step]))
    assert changed.state.effects == plain.state.effects != {}
    assert [roll for roll in changed.rolls if changed.names([roll.by]) != ["Cid"]] == plain.rolls


def test_a_latecomer_gets_their_own_initiative_and_budget():
    played = fight([], [join("Cid", speed="legendary")], options=BY_INITIATIVE)
    assert played.names(roll.by for roll in played.rolls) == ["Cid"]
    assert [played[name]["budget"] for name in ("Ada", "Bor", "Cid")] == [8, 8, 7]
    for name in ("Ada", "Bor"):
        assert (
            played.condition(name).initiative == played.rounds[0].state.conditions[played.id(name)].initiative
        )


def test_tied_initiative_has_one_order_however_people_post_and_after_storing():
    tied = {"start": {"initiative": 9}}
    for names in permutations(("Ada", "Bor", "Cid")):
        posts = [post(name, "think") for name in names]
        played = fight(posts, ada=tied, bor=tied, others=[person("Cid", **tied)], options=BY_INITIATIVE)
        stored = played.ruleset.load_state(played.ruleset.dump_state(played.state))
        assert played.actors == played.names(played.ruleset.in_order(stored)) == ["Ada", "Bor", "Cid"]


def test_a_round_does_not_wait_for_the_fallen():
    cards = fight([post("Ada", attack(dice=CLEAN, severity=7))]).scene().cards
    assert [card.standing.acts for card in cards] == [True, False]


def test_an_effect_ends_when_stated_for_a_character_and_an_npc_alike():
    played = fight([effect("Ada", rounds=2), effect("Bor", rounds=2)], [], bor={"npc": True})
    stated = [str(said) for card in played.scene(number=1).cards for said in card.effects]
    assert stated == ["Dazzled, to the end of round 2"] * 2
    assert (played.names(event.who for event in played.of_kind("effect_ended")), played.state.effects) == (
        ["Ada", "Bor"],
        {},
    )


def test_an_effect_modifies_attacks_until_it_is_lifted():
    dazzle, strike = [effect("Ada", modifier=-2)], post("Ada", attack())
    assert fight(dazzle, [strike]).blows("attack") == [6]
    assert fight(dazzle, [strike, {"gm": "lift", "who": "Ada", "name": "Dazzled"}]).blows("attack") == [8]


def test_a_name_is_never_used_again():
    message = refusal(document([{"gm": "leave", "who": "Bor"}], [join("Bor")]))
    assert message == 'rounds[1][0].combatant.name: The name "Bor" is taken in this fight.'


def test_similar_names_are_different_people():
    names = ["Dan", "Daniel", "Łucja", "Lucja", "Győző"]
    blows = [attack(name, CLEAN, severity=n) for n, name in enumerate(names, 1)]
    played = fight([post("Ada", *blows)], others=map(person, names), options={"segments": False})
    assert [played[name]["wounds"] for name in names] == [1, 2, 3, 4, 5]


def test_a_correction_settles_the_status_and_says_what_changed():
    played = fight([correct("Bor", wounds=[4, 3])], [{**correct("Bor", wounds=[4]), "reason": "misread"}])
    assert played.each_round("Bor", "status") == ["out", "fighting"]
    wording = played.scene(audience.GM).lines[0].wording
    assert str(wording.text) == "Correction by the GM: Bor – misread"
    assert str(wording.outcome) == "Status out of the fight → fighting; Wounds 4, 3 → 4"


def test_a_correction_can_change_the_sheet_for_this_fight():
    change = {"gm": "correction", "who": "Bor", "sheet": {"pain_tolerance": "poor"}}
    assert fight([change], bor={"start": {"wounds": 6}})["Bor"]["status"] == "out"


@pytest.mark.parametrize(
    ("first", "then", "status"),
    [
        ({"status": "out"}, {"effort": 1}, "out"),
        ({"wounds": 7, "status": "fighting"}, {"surprise": 1}, "fighting"),
        ({"fatigue": 4}, {"wounds": 7}, "exhausted"),
        ({"fatigue": 4}, {"fatigue": 2}, "fighting"),
    ],
)
def test_a_later_correction_leaves_a_status_that_it_does_not_bear_on(first, then, status):
    assert fight([correct("Bor", **first)], [correct("Bor", **then)])["Bor"]["status"] == status


def test_a_position_is_shown_to_everyone():
    played = fight([{"gm": "position", "who": "Bor", "position": "on the roof"}])
    assert played.scene().cards[1].position == "on the roof"

"""Post by post, beyond the known answers in `cases/posts`."""

from random import Random

import pytest

from rules.engine import audience, chain, forecast, rehearsing, script, turns
from rules.engine.dice import fingerprint
from tests.rules.fights import (
    CLEAN,
    Fight,
    attack,
    correct,
    document,
    everything_shown,
    person,
    post,
    refusal,
    ruling,
)

SUNLIGHT = {"name": "sunlight", "value": 5}
CLOSE = {"attack": [5, 5], "defence": [3, 3]}  # misses by 1


def written(*rounds, options=(), **more):
    return document(*rounds, options={"pace": "posts", **dict(options)}, **more)


def fight(*rounds, **more):
    return Fight(written(*rounds, **more))


def under_way(*rounds, **more):
    return fight(*rounds, unfinished=True, **more)


def thugs(count, **sheet):
    return [person(f"Thug{n}", start={"facing": "Ada"}, **sheet) for n in range(1, count + 1)]


def turn_of(played, name):
    return turns.turns(played.ruleset, played.state).get(played.id(name))


def dispute(**terms):
    return {"gm": "dispute", "who": "Bor", "blow": 1, "reason": "it is night", **terms}


def decision(by, **terms):
    return {"gm": "decision", "who": "Bor", "blow": 1, "by": by, **terms}


def test_a_blow_shows_no_dice_until_it_is_answered():
    played = under_way([post("Ada", attack(dice=CLEAN))])
    assert (played.rolls, played.scene().card(played.id("Bor")).waiting) == ([], 1)
    assert [str(line.told) for line in played.scene().incoming] == ["Ada strikes at Bor — awaits an answer"]


def test_answers_can_be_given_now_and_actions_later():
    answers = post("Bor", answers=[{"how": "parry"}], part="answers")
    halves = fight([post("Ada", attack()), answers, post("Bor", attack("Ada"), attack("Ada"))])
    assert (halves["Bor"]["spent"], halves.dropped) == (4, ["no_time"])
    assert halves.state.posting.told[halves.id("Bor")] == (2, 3)


def test_a_blow_that_comes_between_the_halves_is_answered_with_the_second():
    first = [post("Bor", attack("Ada")), post("Ada", part="answers")]
    played = fight([*first, post("Thug1", attack("Ada")), post("Ada")], others=thugs(1))
    assert (played.blows("defence"), played["Ada"]["spent"]) == (["dodge", "dodge"], 2)


def test_a_blow_without_an_answer_gets_the_posts_new_standing_order():
    both = post("Ada", attack(), attack())
    played = fight([both, post("Bor", answers=[{"how": "none"}], defence={"how": "parry"})])
    assert played.blows("defence") == ["none", "parry"]


def test_the_second_of_a_pair_is_cheap_to_parry_only_after_a_parry():
    def spent(*hows):
        answers = [{"how": how} for how in hows]
        return fight([post("Ada", attack(paired=True)), post("Bor", answers=answers)])["Bor"]["spent"]

    assert (spent("parry", "parry"), spent("dodge", "parry")) == (3, 3)


def test_nobody_borrows():
    played = fight([post("Ada", attack(), attack()), post("Bor", defence={"how": "parry", "extra": 2})])
    assert (played.blows("defence"), played["Bor"]["borrowed"]) == (["parry", "none"], 0)


def test_a_blows_figures_are_fixed_when_it_is_made():
    weakened = {"gm": "correction", "who": "Ada", "sheet": {"armed": "poor", "strength": "poor"}}
    played = fight([post("Ada", attack(dice=CLEAN)), weakened, post("Bor")])
    assert (played.blows("potential"), played.blows("harm")) == ([8], [4])


def test_someone_who_fell_in_this_round_is_struck_at_once_with_no_defence():
    felled = [post("Ada", attack(dice=CLEAN, severity=7)), post("Bor")]
    played = fight([*felled, post("Cyd", attack(dice=CLEAN))], others=[person("Cyd", "guards")])
    assert played.blows("defence") == ["dodge", "helpless"]


@pytest.mark.parametrize(
    "step", [{"gm": "leave", "who": "Bor"}, {"gm": "yield", "who": "Bor"}, correct("Bor", fatigue=4)]
)
def test_blows_lapse_when_their_target_stops_fighting(step):
    played = fight([post("Ada", attack(dice=CLEAN)), step])
    assert (len(played.of_kind("lapsed")), played.rolls, played.state.posting.waiting) == (1, [], ())


def test_fatigue_is_settled_as_the_post_ends_but_the_round_keeps_its_budget():
    ada = {"endurance": "poor", "speed": "legendary"}
    assert under_way([post("Ada", attack(), attack(), attack())], ada=ada)["Ada"]["fatigue"] == 1
    closed = fight([post("Ada", attack(), attack(), attack())], ada=ada)["Ada"]
    assert (closed["fatigue"], closed["budget"], closed["reserve"]) == (1, 7, 1)


def test_heavy_armour_tires_once_a_round_however_the_post_is_split():
    played = fight([post("Ada", attack()), post("Bor", part="answers"), post("Bor")], bor={"armour": "heavy"})
    assert played.condition("Bor").effort == 2


def test_what_was_overspent_is_repaid_next_round():
    crowd = [post(f"Thug{n}", attack("Ada"), attack("Ada")) for n in (1, 2)]
    played = fight(crowd, [], others=thugs(2), ada={"speed": "legendary"})
    assert played.each_round("Thug1", "borrowed") == [1, 0]
    assert played.each_round("Thug1", "budget") == [3, 2]


def test_someone_who_falls_while_answering_has_not_acted():
    felling = post("Ada", attack("Thug1", CLEAN, severity=7))
    played = fight([felling, post("Thug1", attack("Ada")), post("Thug2", attack("Ada"))], others=thugs(2))
    assert (played["Thug2"]["budget"], played.dropped) == (4, [])


def test_a_slow_action_is_paid_over_two_rounds():
    potion = {"do": "potion", "spread": True}
    played = fight([post("Ada", potion)], [post("Ada", potion)], ada={"speed": "poor"})
    assert (played.each_round("Ada", "spent"), len(played.of_kind("deed"))) == ([3, 1], 1)


def test_nobody_posts_twice_running_while_an_opponent_could():
    played = fight([post("Ada"), post("Bor")])
    assert (turn_of(played, "Ada"), turn_of(played, "Bor")) == ("due", "held")


def test_three_implied_posts_in_a_row_forfeit_and_a_real_one_starts_the_count_again():
    def forfeited(*rounds):
        played = fight(*rounds)
        return turns.has_forfeited(played.state, played.id("Bor"))

    alone = [post("Ada")]
    assert forfeited(alone, alone, alone)
    assert not forfeited(alone, alone, [post("Bor")], alone)


def test_a_fight_is_not_decided_while_a_blow_waits():
    parting = post("Ada", attack(), "flee")
    played = under_way([parting], ada={"speed": "legendary"})
    assert not played.scene().decided
    assert fight([parting], ada={"speed": "legendary"}).scene().decided


def test_the_defenders_word_leaves_the_shield_untried():
    answers = [{"hit": "clean", "wound": 2}]
    options = {"hits": "honour", "wounds": "honour"}
    played = fight(
        [post("Ada", attack()), post("Bor", answers=answers)], options=options, bor={"shield": True}
    )
    assert (played.blows("harm"), played.rolls) == ([2], [])


def test_without_the_defenders_word_the_post_says_that_the_dice_decided():
    played = fight([post("Ada", attack(dice=CLEAN))], options={"hits": "honour"})
    assert "so the dice decided" in everything_shown(played.scene())


@pytest.mark.parametrize(
    ("settling", "harm", "said"),
    [
        (decision("attacker"), 0, "the attacker accepts: without sunlight +5"),
        (decision("defender"), 5, "the dispute is withdrawn: the claims stand"),
        (
            decision("referee", severity=3, reason="a low cut"),
            2,
            "decided: severity 3 (a low cut)",
        ),
        (decision("deadline"), 0, "undecided by the deadline, so: without sunlight +5, severity 4"),
    ],
)
def test_a_dispute_is_settled_and_the_post_shows_the_claim(settling, harm, said):
    claim = post("Ada", attack(dice=CLOSE, modifiers=[SUNLIGHT], severity=6))
    played = fight([claim, dispute(modifiers=["sunlight"]), settling, post("Bor")])
    assert played.blows("harm") == [harm]
    marks = [str(mark) for line in played.scene().lines if line.event.kind == "attack" for mark in line.marks]
    assert marks[:3] == ["claimed: sunlight +5, severity 6", "disputed (it is night)", said]


def test_a_shots_distance_is_a_claim_too():
    shot = post("Ada", attack(do="shoot", distance=10, pace="still"))
    played = fight([shot, dispute(modifiers=["distance"]), decision("attacker"), post("Bor")])
    assert played.blows("terms") == [[["pace", "still", 2]]]


@pytest.mark.parametrize(
    ("steps", "why"),
    [
        ([dispute(modifiers=["moon"])], 'has not claimed "moon"'),
        ([dispute(severity=4)], "Strike out a modifier"),
        ([dispute(severity=2, blow=2)], "No such blow is waiting"),
        ([dispute(severity=2), dispute(severity=1)], "disputed already"),
        ([decision("attacker")], "not in dispute"),
    ],
)
def test_a_senseless_dispute_is_refused(steps, why):
    assert why in refusal(written([post("Ada", attack()), *steps]))


def test_a_ruling_stays_with_its_blow_into_the_next_round():
    ruled = ruling("Bor", result="hit", harm=2, reason="a trap")
    with_it = fight([post("Ada"), post("Bor", attack("Ada")), ruled], [post("Ada")])
    after_it = fight([post("Ada"), post("Bor", attack("Ada"))], [ruled, post("Ada")])
    for played in (with_it, after_it):
        assert played.blows("harm") == [2]
        assert "overridden by the GM – a trap" in everything_shown(played.scene())


def test_two_rounds_first_attacks_keep_their_own_rulings_and_dice():
    cut = post("Bor", {"do": "melee", "target": "Ada"})
    played = fight([post("Ada"), cut], [cut, ruling("Bor", result="miss", reason="mud"), post("Ada")])
    assert ["ruled" in event.facts for event in played.of_kind("attack")] == [False, True]
    assert len({roll.label for roll in played.rolls}) == len(played.rolls) == 4


def test_a_hidden_attacker_is_revealed_by_the_attack_unless_ruled_unseen():
    lurker, strike = [person("Lurker", hidden=True)], post("Lurker", attack("Ada"))
    assert "Lurker" in everything_shown(under_way([strike], others=lurker).scene())
    unseen = [strike, ruling("Lurker", unseen=True)]
    waits, falls = under_way(unseen, others=lurker), fight(unseen, others=lurker)
    assert [line.who for line in waits.scene().incoming] == [audience.UNSEEN]
    assert "Lurker" not in everything_shown(waits.scene()) + everything_shown(falls.scene())


def test_an_idle_hidden_combatant_changes_nothing_in_public():
    rounds = [[post("Ada", attack(dice=None)), post("Bor", attack("Ada", None))]] * 3
    alone, watched = fight(*rounds), fight(*rounds, others=[person("Lurker", hidden=True)])
    for number in (1, 2, 3):
        assert everything_shown(alone.scene(number=number)) == everything_shown(watched.scene(number=number))


def test_whole_rounds_refuse_what_belongs_to_posts():
    assert "post by post" in refusal(document([post("Ada", answers=[{}])]))
    assert "post by post" in refusal(document([{"gm": "publish"}]))


def test_a_start_faces_someone_who_is_in_the_fight():
    assert 'start.facing: no combatant is called "Zed"' in refusal(document(ada={"start": {"facing": "Zed"}}))


def test_an_early_poster_is_told_what_they_would_owe():
    played = under_way(others=thugs(2))
    plan = played.declaration(post("Thug1", attack("Ada"), attack("Ada")))
    after = rehearsing.posts(played.ruleset, played.state, [plan])[1]
    told = " ".join(map(str, played.ruleset.post_rules.outlook(played.state, after, plan.who)))
    assert "pays back 2 segments: Bor, Thug2" in told


def test_an_answers_odds_are_those_of_the_blow_as_it_then_falls():
    cuts = post("Ada", attack(dice=None), attack(dice=None))
    waits, given = under_way([cuts]), [{"how": "dodge"}, {"how": "parry", "extra": 1}]
    answers = waits.declaration(post("Bor", answers=given)).answers
    tried = rehearsing.answers(waits.ruleset, waits.state, waits.id("Bor"), answers)[0]
    assert [event.figures["chance"] for event in tried] == fight([cuts, post("Bor", answers=given)]).blows(
        "chance"
    )


@pytest.mark.parametrize("seed", range(25))
def test_every_blow_is_settled_or_lapses_or_waits_and_the_state_survives_storing(seed):
    rng, names = Random(seed), ["Ada", "Bor", "Thug1", "Thug2"]

    def some_post(who):
        targets = rng.choices([name for name in names if name != who], k=rng.randrange(3))
        answers = [{"how": rng.choice(["dodge", "parry", "none"])} for _each in range(rng.randrange(3))]
        return post(
            who, *(attack(each, None, paired=rng.random() < 0.2) for each in targets), answers=answers
        )

    rounds = [[some_post(who) for who in rng.sample(names, rng.randrange(5))] for _round in range(8)]
    played = Fight(written(*rounds, others=thugs(2)), seed)
    events = [event for each in played.rounds for event in each.events]
    ended = [
        each for each in events if each.kind == "lapsed" or (each.kind == "attack" and "claims" in each.facts)
    ]
    assert sum(each.kind == "waiting" for each in events) == len(ended) + len(played.state.posting.waiting)
    for move in (move for each in played.rounds for move in each.moves):
        assert played.ruleset.load_state(played.ruleset.dump_state(move.state)) == move.state
        assert all(
            move.state.conditions[blow.target].status == "fighting" for blow in move.state.posting.waiting
        )
    assert script.report(played.ruleset, played.rounds[-1])["round"] == 8


def test_a_forecast_goes_on_from_the_middle_of_a_round_and_lets_the_last_blow_land():
    parting = post("Ada", attack(dice=CLEAN, severity=7), "flee")
    played = under_way([parting], ada={"speed": "legendary"})
    tally = forecast.run(played.ruleset, played.state, seed=1, first=0, runs=5)
    assert (tally.draws, tally.down["Bor"]) == (5, 5)


def test_a_forecast_of_equals_favours_neither():
    played = under_way()
    tally = forecast.run(played.ruleset, played.state, seed=1, first=0, runs=200)
    assert abs(tally.wins["guards"] - tally.wins["thieves"]) < 45
    assert tally.stalemates == 0


@pytest.mark.parametrize("length", [1, 2, 7, 100])
def test_each_secret_of_a_chain_is_the_fingerprint_of_the_next(length):
    secret, ahead = chain.start("seed", length)
    for _move in range(length - 1):
        following, ahead = chain.advance(ahead)
        assert fingerprint(following) == secret
        secret = following
    assert (secret, ahead) == ("seed", [])

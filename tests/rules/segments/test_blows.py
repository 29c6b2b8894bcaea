"""Defence, hitting, saves and wounds."""

import pytest

from tests.rules.fights import CLEAN, GLANCING, MISS, answer, attack, correct, fight, post, ruling

FAST = {"speed": "legendary"}
PARRY = {"how": "parry"}
GUARDED = {"shield": True, "bracer": True}


def struck(*steps, ada=None, bor=None, options=None, **blow):
    return fight([post("Ada", attack(**blow)), *steps], ada=ada, bor=bor, options=options or {})


@pytest.mark.parametrize(
    ("order", "spent", "guard", "extra"),
    [
        (None, 1, 8, 0),
        ({"how": "dodge", "extra": 2}, 1, 8, 0),
        (PARRY, 2, 8, 0),
        ({"how": "parry", "extra": 2}, 4, 8, 2),
        ({"how": "none"}, 0, 0, 0),
    ],
)
def test_an_order_holds_from_the_start_of_its_round(order, spent, guard, extra):
    played = struck(post("Bor", defence=order))
    assert (played["Bor"]["spent"], played.blows("guard"), played.blows("extra")) == (spent, [guard], [extra])


def test_an_order_stands_until_it_is_replaced_whole():
    long_parry, strike = [post("Bor", defence={"how": "parry", "extra": 1})], post("Ada", attack(do="shoot"))
    assert fight(long_parry, [strike]).blows("extra") == [1]
    assert fight(long_parry, [strike, post("Bor", defence={"save_from": 1})]).blows("defence") == ["dodge"]


def test_extra_segments_need_something_to_parry_with():
    played = struck(post("Bor", defence={"how": "parry", "extra": 2}), ruling(bare_parry=True))
    assert (played.blows("extra"), played["Bor"]["spent"]) == ([0], 2)


@pytest.mark.parametrize("dice", [MISS, CLEAN])
def test_the_second_of_paired_blows_is_cheaper_to_parry(dice):
    order = post("Bor", defence={"how": "parry", "extra": 1})
    assert struck(order, bor=FAST, paired=True, dice=dice, severity=1)["Bor"]["spent"] == 3 + 2


@pytest.mark.parametrize(
    ("surprise", "defences", "extras"),
    [(0, ["parry", "none"], [2, 0]), (1, ["parry", "none"], [1, 0]), (3, ["dodge", "none"], [0, 0])],
)
def test_a_defender_who_is_short_gives_up_extra_then_the_parry(surprise, defences, extras):
    posts = [post("Ada", attack(), attack()), post("Bor", defence={"how": "parry", "extra": 2})]
    played = fight(posts, bor={"start": {"surprise": surprise}})
    assert (played.blows("defence"), played.blows("extra")) == (defences, extras)


def test_only_someone_whose_post_is_past_borrows_and_only_up_to_the_allowance():
    posts = [post("Bor", "potion", defence=PARRY), post("Ada", *[attack()] * 3)]
    played = fight(posts, ada=FAST)
    assert (played.blows("defence"), played["Bor"]["borrowed"]) == (["parry", "parry", "none"], 4)
    assert played.condition("Bor").effort == 4
    silent = fight(posts[1:], ada=FAST, bor={"start": {"surprise": 3}})
    assert (silent.blows("defence"), silent["Bor"]["borrowed"]) == (["dodge", "none", "none"], 0)


def test_what_is_not_repaid_stays_owed():
    posts = [post("Bor", "other", "other", defence=PARRY), post("Ada", attack(), attack())]
    played = fight(posts, [], [])
    assert played.each_round("Bor", "borrowed") == [4, 1, 0]
    assert played.each_round("Bor", "budget") == [4, 0, 2]


def test_attacks_on_the_fled_or_newly_fallen_are_dropped_unpaid():
    fled = fight([post("Bor", "flee"), post("Ada", attack())])
    assert (fled.dropped, fled["Ada"]["spent"]) == (["target_fled"], 0)
    fallen = fight([post("Ada", attack(dice=CLEAN, severity=7), attack()), post("Bor", "stand")])
    assert (fallen.dropped, fallen["Ada"]["spent"]) == (["target_down", "not_fighting"], 2)


def test_a_paired_attack_stops_at_a_knock_out_but_stays_paid():
    played = struck(dice=CLEAN, severity=7, paired=True)
    assert (played.blows("harm"), played["Ada"]["spent"]) == ([7], 3)


def test_the_helpless_have_no_defence_or_save_and_keep_their_status():
    tiring = [post("Bor", "stand")]
    blow = [post("Ada", attack(dice={**CLEAN, "shield": [6]}, severity=7))]
    played = fight(*[tiring] * 7, blow, bor={"start": {"fatigue": 3}, **GUARDED})
    assert (played.blows("guard"), played.blows("result")) == ([0], ["hit"])
    assert (played["Bor"]["status"], played["Bor"]["budget"]) == ("exhausted", 0)


@pytest.mark.parametrize(
    ("blow", "potential", "guard"),
    [
        ({"do": "melee"}, 5 + 6, 7 + 3),
        ({"do": "unarmed"}, 5 + 7, 7 + 5),
        ({"do": "shoot"}, 5 + 3, 7),
        ({"do": "throw"}, 5 + 3, 7),
        ({"do": "throw", "improvised": True}, 5 + 4.5, 7),
    ],
)
def test_potentials_follow_the_kind_of_attack(blow, potential, guard):
    ada = {"dexterity": "good", "armed": "very_good", "unarmed": "excellent", "aiming": "poor"}
    played = struck(ada=ada, bor={"dexterity": "excellent", "armed": "poor", "unarmed": "good"}, **blow)
    assert (played.blows("attack"), played.blows("guard")) == ([potential], [guard])


@pytest.mark.parametrize(
    ("do", "own", "other", "harm"),
    [
        ("melee", [5, 5], [2, 3], 3),  # a tie
        ("melee", [4, 5], [2, 3], 0),  # half short
        ("melee", [7, 7], [1, 1], 3),  # a margin of 5
        ("melee", [7, 8], [1, 1], 4),  # and a half
        ("shoot", [5, 5], [1, 4], 3),  # 13 against 4 + 1 + 4 + 4
        ("shoot", [4, 5], [1, 4], 0),
    ],
)
def test_the_margin_decides(do, own, other, harm):
    assert struck(do=do, dice={"attack": own, "defence": other}).blows("harm") == [harm]


def test_someone_who_does_not_defend_can_be_missed():
    assert struck(post("Bor", defence={"how": "none"})).blows("result") == ["miss"]


def test_modifiers_take_at_most_the_whole_potential():
    assert struck(modifiers=[{"name": "wall", "value": -20}]).blows("attack") == [0]


@pytest.mark.parametrize("do", ["shoot", "throw"])
@pytest.mark.parametrize(
    ("aim", "modifier"),
    [
        *zip(
            [{"distance": metres} for metres in (19.9, 20, 39, 40, 80, 81, 160, 161)],
            (2, 1, 1, 0, 0, -1, -1, -2),
            strict=True,
        ),
        ({"pace": "still"}, 2),
        ({"pace": "slow"}, 1),
        ({"size": "large"}, 1),
        ({"size": "giant"}, 2),
    ],
)
def test_missiles_are_modified_by_range_pace_and_size(do, aim, modifier):
    assert struck(do=do, **aim).blows("attack") == [8 + modifier]


@pytest.mark.parametrize(
    ("shield", "bracer", "result", "spent", "tried"),
    [
        (6, 10, "blocked", 3, ["shield"]),
        (5, 10, "blocked", 3, ["shield", "bracer"]),
        (5, 9, "hit", 1, ["shield", "bracer"]),
    ],
)
def test_the_shield_goes_first_and_only_a_block_is_paid(shield, bracer, result, spent, tried):
    played = struck(bor=GUARDED, dice={**CLEAN, "shield": [shield], "bracer": [bracer]})
    assert (played.blows("result"), played["Bor"]["spent"]) == ([result], spent)
    assert [roll.purpose for roll in played.rolls[2:]] == tried


def test_a_save_is_used_up_for_the_fight_even_if_it_fails():
    blows = [[post("Ada", attack(dice={**GLANCING, "shield": [face]}))] for face in (1, 6)]
    assert fight(*blows, bor={"shield": True}).blows("result") == ["hit"]


def test_a_save_waits_for_the_segments_and_for_a_wound_worth_it():
    dice, shield = {**GLANCING, "shield": [6]}, {"shield": True}
    assert struck(dice=dice, bor={**shield, "start": {"surprise": 2}}).blows("result") == ["hit"]
    leather = {**shield, "armour": "leather"}
    assert struck(dice=dice, bor=leather).blows("harm") == [2]
    order = post("Bor", defence={"how": "none", "save_from": 2})
    assert struck(order, dice=dice, bor=leather).blows("result") == ["blocked"]


def test_a_save_can_be_borrowed_for():
    blow = post("Ada", attack(dice={**CLEAN, "shield": [6]}))
    assert fight([post("Bor", "potion"), blow], bor={"shield": True})["Bor"]["borrowed"] == 3


@pytest.mark.parametrize(
    ("blow", "harm"),
    [
        ({}, 4),
        ({"do": "unarmed"}, 2),
        ({"place": "heart"}, 7),
        ({"place": "neck"}, 6),
        ({"place": "thigh"}, 4),
        ({"place": "elbow"}, 3),
        ({"place": "heart", "do": "unarmed"}, 3),
        ({"place": "heart", "severity": 1}, 1),
    ],
)
def test_the_aim_suggests_a_severity(blow, harm):
    assert struck(dice=CLEAN, **blow).blows("harm") == [harm]


def test_a_blow_aimed_to_kill_is_pointed_out():
    (line,) = struck(place="neck").scene().lines
    assert list(map(str, line.wording.flags)) == ["Aimed to kill: severity 6."]


@pytest.mark.parametrize(
    ("strength", "weapon", "unarmed"),
    [
        ("very_poor", [3, 3, 2, 1], [3, 0, 0, 0]),
        ("poor", [3, 3, 2, 1], [3, 0, 0, 0]),
        ("average", [4, 3, 3, 2], [4, 3, 0, 0]),
        ("good", [4, 3, 3, 2], [4, 3, 0, 0]),
        ("very_good", [4, 4, 3, 2], [4, 3, 2, 0]),
        ("excellent", [4, 4, 4, 2], [4, 4, 3, 2]),
        ("legendary", [5, 4, 4, 3], [5, 4, 3, 3]),
    ],
)
def test_strength_and_armour_change_a_wound_of_4(strength, weapon, unarmed):
    def harms(do):
        return [
            struck(ada={"strength": strength}, bor={"armour": armour}, do=do, dice=CLEAN, severity=4).blows(
                "harm"
            )[0]
            for armour in ("none", "leather", "light", "heavy")
        ]

    assert (harms("melee"), harms("unarmed"), harms("shoot")) == (weapon, unarmed, [4, 3, 3, 2])


@pytest.mark.parametrize(
    ("strength", "armour", "severity", "harm"),
    [
        ("very_good", "none", 4, 4),
        ("excellent", "none", 4, 5),
        ("legendary", "none", 4, 6),
        ("legendary", "leather", 4, 4),
        ("legendary", "none", 7, 7),
        ("poor", "heavy", 1, 0),
    ],
)
def test_blunt_weapons_crush_bare_places_and_wounds_stay_in_range(strength, armour, severity, harm):
    played = struck(
        ada={"strength": strength}, bor={"armour": armour}, dice=CLEAN, blunt=True, severity=severity
    )
    assert (played.blows("result"), played.blows("harm")) == (["hit"], [harm])


def test_only_the_armour_where_the_blow_lands_counts():
    cuirass = {"armour": "heavy", "covers": ["torso"]}
    assert struck(bor=cuirass, dice=GLANCING, place="side").blows("harm") == [1]
    assert struck(bor=cuirass, dice=GLANCING, place="side", covered=False).blows("harm") == [3]
    assert struck(ruling(place="arm"), bor=cuirass, dice=GLANCING, place="side").blows("harm") == [3]


def test_the_gm_changes_a_glancing_blow_and_notes_its_effect():
    played = struck(ruling(severity=1, figure=1, note="drops the sword"), dice=GLANCING)
    (wound,) = played.condition("Bor").wounds
    assert (wound.severity, wound.note) == (2, "drops the sword")


@pytest.mark.parametrize(("earlier", "status"), [(2, "fighting"), (3, "out")])
def test_reaching_the_pain_limit_ends_a_fight(earlier, status):
    assert struck(bor={"start": {"wounds": earlier}}, dice=CLEAN)["Bor"]["status"] == status


def test_on_honour_the_defender_says_whether_and_how_badly():
    honour = {"hits": "honour", "wounds": "honour"}
    unanswered = struck(options=honour, dice=CLEAN)
    bor = unanswered.id("Bor")
    assert unanswered.events[0].questions == (("hit", bor, "clean", False), ("wound", bor, "4", False))
    played = struck(answer("hit", "glancing"), answer("wound", "1"), options=honour)
    assert (played.blows("harm"), played.rolls) == ([1], [])
    assert struck(answer("hit", "miss"), options=honour, dice=CLEAN).blows("result") == ["miss"]


def test_someone_struck_without_end_can_still_be_corrected():
    blows = post("Ada", attack(dice=CLEAN), attack(dice=CLEAN))
    played = fight([blows], [correct("Bor", fatigue=1)], bor={"start": {"wounds": [1] * 199}})
    assert (len(played.condition("Bor").wounds), played["Bor"]["fatigue"]) == (200, 1)

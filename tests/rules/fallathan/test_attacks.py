import pytest

from core.errors import Refusal
from core.messages import speaking
from rules.fallathan.d1000 import NO_CRITICALS, judge, least_damage
from tests.rules.fallathan.arena import (
    CROSSBOW,
    FULL,
    MAGE,
    PISTOLS,
    Fight,
    blow,
    iga,
    imp,
    jan,
    orc,
    post,
    ruling,
)

LOADED = {"loaded": True}


def strike(attacker, target=None, options=None, house=None, **keys):
    return Fight(
        [attacker, target or orc()], [post("Jan", blow("Orc", **keys))], options=options, house=house
    )


@pytest.mark.parametrize(
    ("roll", "threshold", "passed", "margin", "success"),
    [
        (709, 850, True, 141, 17),
        (199, 200, True, 1, 1),
        (500, 500, True, 0, 0),
        (501, 500, False, -1, 0),
        (50, 20, True, 0, 0),
        (50, -300, True, 0, 0),
        (51, 50, False, -1, 0),
        (950, 1000, True, 50, 5),
        (951, 1000, False, 49, 0),
    ],
)
def test_a_test_with_criticals(roll, threshold, passed, margin, success):
    assert judge(roll, threshold, (50, 951))[2:5] == (passed, margin, success)


def test_without_criticals_only_the_threshold_counts():
    assert not judge(1, 0, NO_CRITICALS).passed
    assert judge(1000, 1000, NO_CRITICALS).passed


def test_a_threshold_stops_at_1000_after_its_modifiers():
    fog = [{"name": "fog", "value": -100}]
    assert strike(jan(dexterity=1200), modifiers=fog).thresholds == [1000]
    assert strike(jan(dexterity=1050), modifiers=fog).thresholds == [950]


def test_the_working_keeps_the_shape_that_players_know():
    told = strike(jan(**MAGE, willpower=850, intelligence=700), do="cast", hit=709).told()
    assert "17 % (709<=850)" in told
    assert "from 119 to 700" in told
    assert "Fire Missile" in told


def test_the_polish_working_reads_as_on_the_games_own_forum():
    with speaking("pl"):
        told = strike(jan(**MAGE, willpower=850, intelligence=700), do="cast", hit=709).told()
    assert "Test pozytywny 17 % (709<=850)" in told
    assert "Ognisty Pocisk" in told


@pytest.mark.parametrize(
    ("options", "chance"),
    [({}, "1"), ({"criticals": True}, "19/20"), (FULL, "19/20"), ({**FULL, "criticals": False}, "1")],
)
def test_criticals_follow_the_mode_unless_set(options, chance):
    assert strike(jan(dexterity=1000), options=options).attacks[0].figures["chance"] == chance


@pytest.mark.parametrize(
    ("weapon", "main", "to_hit", "damage"),
    [
        ("unarmed", "bows", 0, 0),
        ("small", "small", 50, 100),
        ("one_handed", "one_handed", 0, 200),
        ("two_handed", "two_handed", -100, 350),
        ("polearm", "polearm", -50, 250),
        ("thrown", "thrown", 0, 100),
        ("short_bow", "bows", 0, 100),
        ("long_bow", "bows", 0, 200),
        ("crossbow", "crossbows", 0, 250),
        ("pistol", "firearms", 0, 200),
        ("long_gun", "firearms", 0, 350),
    ],
)
def test_weapon_figures_count_only_in_the_full_rules(weapon, main, to_hit, damage):
    shot = weapon in ("short_bow", "long_bow", "crossbow", "pistol", "long_gun")
    hero = jan(LOADED, weapon=weapon, main=main, dexterity=600, perception=700, strength=800)
    threshold, power = (700, 600) if shot else (600, 800)
    for options, counts in ((FULL, 1), ({}, 0)):
        fight = strike(hero, options=options, do="shoot" if shot else "attack")
        assert fight.thresholds == [threshold + to_hit * counts]
        assert fight.attacks[0].figures["power"] == power + damage * counts


@pytest.mark.parametrize(("do", "threshold"), [("attack", 400), ("charge", 200)])
def test_two_weapons_make_one_roll(do, threshold):
    fight = strike(jan(main="small", weapon="small", off_hand="small", mount={}), options=FULL, do=do)
    assert (fight.thresholds, fight.attacks[0].figures["power"]) == ([threshold], 700)


@pytest.mark.parametrize(("weapon", "threshold"), [("polearm", 400), ("small", 200), ("unarmed", 500)])
def test_proficiency_penalties(weapon, threshold):
    assert strike(jan(secondary="polearm"), weapon=weapon).thresholds == [threshold]


def test_a_weapon_that_is_not_on_the_sheet_is_pointed_out():
    assert strike(jan(), weapon="polearm").scene().lines[0].wording.flags
    assert not strike(jan(carried=["polearm"]), weapon="polearm").scene().lines[0].wording.flags


def test_magic_without_the_predisposition_fails_with_no_roll():
    (event,) = strike(jan(), orc(mount={}), do="cast").attacks
    assert (event.facts["result"], event.rolls, event.figures["chance"]) == ("miss", (), "0")


def test_the_lower_end_of_damage_rounds_half_up_and_is_at_least_1():
    assert [least_damage(*pair) for pair in ((17, 700), (1, 150), (1, 149), (0, 700))] == [119, 2, 1, 1]


def test_an_entered_draw_outside_the_range_is_refused():
    with pytest.raises(Refusal, match=r"dice\.damage: 99 is impossible"):
        strike(jan(), hit=400, damage=99)


def test_damage_by_margin_is_only_for_npcs_and_still_does_1():
    margin = {"damage": "margin"}
    assert strike(jan(), options=margin, hit=500, damage=120).results == [("hit", 380)]
    assert strike(jan(), options=margin, hit=500, damage=900).results == [("hit", 1)]
    assert strike(jan(), {**orc(), "npc": False}, options=margin, hit=500, damage=120).results == [
        ("hit", 120)
    ]


@pytest.mark.parametrize(
    ("endurance", "npc", "harm"),
    [("players", False, 100), ("players", True, 300), ("all", True, 100), ("off", False, 300)],
)
def test_who_tests_endurance(endurance, npc, harm):
    fight = strike(jan(), {**orc(), "npc": npc}, {"endurance": endurance}, hit=500, damage=300, endurance=300)
    assert fight.results == [("hit", harm)]


def test_protection_never_takes_the_last_point():
    target = orc(armour="heavy", shield=True)
    assert strike(jan(), target, FULL, hit=500, damage=450).results == [("hit", 250)]
    assert strike(jan(), target, FULL, hit=500, damage=150).results == [("hit", 1)]


def test_a_shield_is_no_help_in_a_turn_with_a_two_handed_weapon():
    posts = [post("Jan", blow("Orc", hit=500, damage=300)), post("Orc", blow("Jan", weapon="two_handed"))]
    assert Fight([jan(), orc(shield=True)], posts, options=FULL).results[0] == ("hit", 300)


def area(*targets, **dice):
    return {**blow(None, "cast", **dice), "targets": list(targets), "area": True}


def test_an_area_spell_rolls_once_and_is_halved_before_armour():
    posts = [post("Jan", area("Orc", "Imp", hit=500, damage=401))]
    fight = Fight([jan(**MAGE), orc(armour="light"), imp()], posts, options=FULL)
    assert fight.results == [("hit", 121), ("hit", 201)]
    assert [roll.purpose for event in fight.attacks for roll in event.rolls] == ["hit", "damage"]


def test_each_target_of_an_area_dodges_alone():
    posts = [
        post("Jan", area("Orc", "Imp", hit=500, damage=400, dodge=[100, 900])),
        post("Orc", "dodge"),
        post("Imp", "dodge"),
    ]
    assert Fight([jan(**MAGE), orc(), imp()], posts).results == [("dodged", 0), ("hit", 200)]


def test_an_area_goes_by_margin_only_if_all_who_remain_are_npcs():
    posts = [post("Jan", area("Orc", "Iga", hit=500, damage=100))]
    for start, harm in (({}, 50), ({"hp": 0}, 200)):
        fight = Fight([jan(**MAGE), orc(), iga(start)], posts, options={"damage": "margin"})
        assert fight.results[0] == ("hit", harm)


def test_ruling_out_one_target_of_an_area_keeps_the_dice():
    cast, posts = [jan(**MAGE, willpower=1000), orc(), imp()], [post("Jan", area("Orc", "Imp"))]
    assert Fight(cast, [*posts, ruling("Jan", dropped=True)]).results == Fight(cast, posts).results[1:]


@pytest.mark.parametrize(
    ("hit", "dodge", "result"),
    [(400, 399, "dodged"), (400, 400, "hit"), (500, 501, "hit"), (50, 1, "hit"), (60, 50, "dodged")],
)
def test_a_dodge_needs_the_greater_margin_and_never_stops_critical_luck(hit, dodge, result):
    posts = [post("Jan", blow("Orc", hit=hit, dodge=dodge)), post("Orc", "dodge")]
    assert Fight([jan(), orc()], posts, options=FULL).results[0][0] == result


@pytest.mark.parametrize(
    ("first", "results"), [(500, ["dodged", "hit"]), (900, ["miss", "dodged"]), (50, ["hit", "dodged"])]
)
def test_a_dodge_answers_one_hit(first, results):
    posts = [
        post("Iga", blow("Orc", hit=first, dodge=60)),
        post("Jan", blow("Orc", hit=500, dodge=60)),
        post("Orc", "dodge"),
    ]
    assert [result for result, _harm in Fight([iga(), jan(), orc()], posts, options=FULL).results] == results


@pytest.mark.parametrize(
    ("sheet", "threshold"),
    [({"armour": "light"}, 450), ({"armour": "heavy"}, 400), ({"mount": {}, "riding": 10}, 300)],
)
def test_armour_and_the_saddle_hinder_a_dodge(sheet, threshold):
    fight = Fight([jan(), orc(**sheet)], [post("Jan", blow("Orc")), post("Orc", "dodge")], options=FULL)
    assert fight.attacks[0].figures["dodge"]["threshold"] == threshold


def test_one_aim_waits_for_the_next_shot_that_is_fired():
    shoot = blow("Orc", "shoot", hit=999)
    rounds = [[post("Jan", "aim", "aim")], [post("Jan", shoot)], *[[post("Jan", "reload", shoot)]] * 2]
    assert Fight([jan(**CROSSBOW), orc()], *rounds[:2]).dropped == ["unloaded"]
    assert Fight([jan(**CROSSBOW), orc()], *rounds[:3]).thresholds == [600]
    assert Fight([jan(**CROSSBOW), orc()], *rounds).thresholds == [500]


@pytest.mark.parametrize(
    ("start", "why", "left"),
    [
        ({}, [], 19),
        (LOADED, ["loaded"], 20),
        ({"ammunition": 0}, ["no_ammunition"], 0),
        ({"soaked": True}, ["soaked"], 20),
    ],
)
def test_a_reload_takes_ammunition_unless_it_is_impossible(start, why, left):
    fight = Fight([jan(start, **CROSSBOW)], [post("Jan", "reload")])
    assert (fight.dropped, fight["Jan"]["ammunition"]) == (why, left)


def test_a_soaked_weapon_does_not_fire():
    assert strike(jan({**LOADED, "soaked": True}, **CROSSBOW), do="shoot").dropped == ["soaked"]


def test_pistols_load_and_fire_main_hand_first():
    cast, shoot = [jan(**PISTOLS), orc()], post("Jan", blow("Orc", "shoot", hit=999))
    assert Fight(cast, [post("Jan", "reload", blow("Orc", "shoot", both=True))]).dropped == ["unloaded"]
    assert Fight(cast, [post("Jan", "reload", "reload")], [shoot]).thresholds == [500]
    assert Fight(cast, [post("Jan", "reload", "reload")], [shoot], [shoot]).thresholds == [300]


def test_the_second_pistol_is_held_if_the_first_ends_the_fight():
    fight = strike(jan(LOADED, **PISTOLS), orc({"hp": 400}), do="shoot", both=True, hit=[500, 1], damage=5)
    assert (fight.results, fight.dropped) == ([("hit", 5)], ["target_down"])
    assert fight.condition("Jan").loaded[-1] == "off_hand"


def test_a_forgotten_modifier_keeps_the_dice():
    posts = [post("Jan", blow("Orc"))]
    plain, ruled = (
        Fight([jan(), orc()], posts + more)
        for more in ([], [ruling("Jan", modifiers=[{"name": "fog", "value": -70}])])
    )
    assert ruled.thresholds == [430]
    assert ruled.attacks[0].rolls[0] == plain.attacks[0].rolls[0]


def test_the_gm_can_set_a_result_and_its_harm():
    posts = [post("Jan", blow("Orc", hit=401))]
    assert Fight([jan(), orc(mount={})], [*posts, ruling("Jan", result="miss")]).results == [("miss", 0)]
    assert Fight([jan(), orc(mount={})], [*posts, ruling("Jan", result="hit", harm=7)])["Orc"]["hp"] == 1993


def test_house_figures_replace_ours():
    house = {"one_handed": {"to_hit": 30}, "melee_damage": "wisdom", "light_armour": {"stops": 5}}
    fight = strike(jan(wisdom=100), orc(armour="light"), FULL, house, hit=530, damage=300)
    assert (fight.thresholds, fight.results) == ([530], [("hit", 295)])


@pytest.mark.parametrize(("hit", "effects", "hp"), [(200, ["bleeding"], 1520), (204, [], 1570)])
def test_a_manoeuvre_brings_its_effect_from_a_stated_success(hit, effects, hp):
    house = {
        "manoeuvres": [
            {"name": "Gash", "to_hit": -100, "damage": 30, "effect": "bleeding", "effect_from": 50}
        ]
    }
    fight = strike(jan(), house=house, manoeuvre="Gash", hit=hit, damage=400)
    assert (fight["Orc"]["effects"], fight["Orc"]["hp"]) == (effects, hp)

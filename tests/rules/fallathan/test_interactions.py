"""Where two rules meet, and gear or keys that a script may fairly use."""

import pytest

from core.errors import Refusal
from tests.rules.fallathan.arena import FULL, MAGE, PISTOLS, RIDER, Fight, blow, iga, imp, jan, orc, post


def test_a_polearm_leaves_a_hand_for_a_shield():
    lancer = jan(main="polearm", weapon="polearm", shield=True)
    turn = [
        post("Jan", blow("Orc", weapon="polearm", hit=900)),
        post("Orc", blow("Jan", hit=500, damage=500)),
    ]
    assert Fight([lancer, orc()], turn, options=FULL).results == [("miss", 0), ("hit", 460)]


def test_an_unarmed_off_hand_is_a_free_one():
    turn = [post("Orc", blow("Jan", hit=500, damage=500))]
    assert Fight([jan(off_hand="unarmed", shield=True), orc()], turn, options=FULL).results == [("hit", 460)]


@pytest.mark.parametrize("carried", [[], ["long_bow", "crossbow"]])
def test_a_swordsmans_plain_reload_is_for_the_weapon_that_he_fires(carried):
    turn = [post("Jan", "reload", blow("Orc", "shoot", weapon="crossbow", hit=200, damage=7))]
    assert Fight([jan(carried=carried), orc()], turn).results == [("hit", 7)]


def test_any_attack_may_deny_a_flag_of_another_kind_but_not_set_it():
    turn = [post("Jan", blow("Orc", both=False, area=False, hit=900))]
    assert Fight([jan(), orc()], turn).results == [("miss", 0)]
    with pytest.raises(Refusal, match="both: There is no such key"):
        Fight([jan(), orc()], [post("Jan", blow("Orc", both=True))])


def test_someone_knocked_out_and_woken_in_one_turn_does_not_act_in_it():
    turn = [
        post("Orc", blow("Jan", hit=500, damage=500, last_chance=1)),
        post("Iga", {"do": "heal", "target": "Jan", "amount": 5}),
        post("Jan", "flee"),
    ]
    fight = Fight([jan({"hp": 300}), iga(), orc({"initiative": 1000})], turn)
    assert (fight["Jan"]["status"], fight.dropped) == ("disabled", ["not_fighting"])


def test_a_dodge_waits_out_critical_luck_and_meets_the_next_hit():
    turn = [
        post("Iga", blow("Orc", hit=50, damage=500, dodge=1)),
        post("Jan", blow("Orc", hit=500, dodge=499)),
        post("Orc", "dodge"),
    ]
    fight = Fight([jan(), iga(), orc()], turn, options={"criticals": True})
    assert fight.results == [("hit", 500), ("dodged", 0)]


def test_an_area_spell_of_critical_luck_unhorses_every_rider():
    spell = blow("Orc", "cast", targets=["Imp"], area=True, hit=10, damage=499)
    riders = [orc(**RIDER), imp(**RIDER)]
    fight = Fight([jan(**MAGE), *riders], [post("Jan", spell)], options={"criticals": True})
    assert fight.results == [("hit", 250), ("hit", 250)]
    assert [fight[name]["mounted"] for name in ("Orc", "Imp")] == [False, False]


def test_a_held_second_pistol_fires_later_from_the_off_hand():
    first = [post("Jan", blow("Orc", "shoot", both=True, hit=500, damage=500))]
    second = [post("Jan", blow("Imp", "shoot", hit=900))]
    fight = Fight([jan({"loaded": True}, **PISTOLS), orc({"hp": 600}), imp()], first, second)
    assert fight.thresholds == [300]

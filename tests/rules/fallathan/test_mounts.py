import pytest

from core.errors import Refusal
from tests.rules.fallathan.arena import CROSSBOW, FULL, MAGE, RIDER, Fight, blow, jan, orc, post

SKILLED = {**RIDER, "riding": 4, "animal_care": 3}


def strike(attacker, target, options=None, **keys):
    return Fight([attacker, target], [post("Jan", blow("Orc", **keys))], options=options)


@pytest.mark.parametrize(
    ("sheet", "target", "keys", "threshold"),
    [
        ({**SKILLED, **CROSSBOW}, {}, {"do": "shoot"}, 380),
        ({**SKILLED, **MAGE}, RIDER, {"do": "cast"}, 380),
        ({**SKILLED, "main": "thrown"}, {}, {"weapon": "thrown"}, 380),
        (SKILLED, RIDER, {}, 440),
        (SKILLED, RIDER, {"at_mount": True}, 440),
        ({**RIDER, "riding": 10, "animal_care": 10}, RIDER, {}, 500),
        (SKILLED, {}, {}, 500),
        ({}, RIDER, {}, 400),
        ({}, RIDER, {"at_mount": True}, 500),
        (CROSSBOW, RIDER, {"do": "shoot"}, 500),
        (MAGE, RIDER, {"do": "cast"}, 500),
        ({"main": "thrown"}, RIDER, {"weapon": "thrown"}, 500),
        (SKILLED, {}, {"do": "charge"}, 300),
        (SKILLED, RIDER, {"do": "charge"}, 240),
        ({**RIDER, **MAGE}, {}, {"do": "charge", "weapon": "unarmed"}, 300),
        ({**RIDER, **MAGE, "dexterity": 900}, RIDER, {"do": "kick"}, 500),
    ],
)
def test_the_saddle_modifies_a_hit(sheet, target, keys, threshold):
    assert strike(jan({"loaded": True}, **sheet), orc(**target), **keys).thresholds == [threshold]


def test_the_simplified_rules_ignore_a_mounts_type_and_armour():
    fight = strike(jan(), orc(mount={"type": "heavy", "armour": "heavy"}), hit=449)
    assert (fight.results, fight["Orc"]["mount_hp"]) == ([("stray", 100)], 2900)


def test_a_stray_does_at_least_1():
    assert strike(jan(), orc(mount={"armour": "heavy"}), FULL, hit=401).results == [("stray", 1)]


@pytest.mark.parametrize(
    ("sheet", "keys"),
    [
        ({}, {"hit": 450}),
        ({}, {"hit": 501, "at_mount": True}),
        ({"dexterity": 1040}, {"hit": 951}),
        (MAGE, {"hit": 501, "do": "cast", "area": True}),
    ],
)
def test_what_does_not_stray(sheet, keys):
    assert strike(jan(**sheet), orc(**RIDER), FULL, **keys).results == [("miss", 0)]


def test_a_blow_at_the_mount_meets_only_its_armour_and_spares_the_rider():
    posts = [
        post("Jan", blow("Orc", "cast", at_mount=True, hit=1, damage=500, dodge=1)),
        post("Orc", "dodge"),
    ]
    target = orc(armour="heavy", mount={"armour": "light"})
    fight = Fight([jan(**MAGE), target], posts, options={"mode": "full", "endurance": "all"})
    assert [event.kind for event in fight.events] == ["attack", "deed"]
    assert (fight["Orc"]["mount_hp"], fight["Orc"]["hp"]) == (2580, 2000)


@pytest.mark.parametrize(
    ("riding", "mounted", "stunned"), [(410, True, False), (411, False, False), (951, False, True)]
)
def test_a_mount_that_loses_500_may_throw_its_rider(riding, mounted, stunned):
    fight = strike(jan(), orc(**SKILLED), FULL, at_mount=True, hit=500, damage=500, riding=riding)
    assert (fight["Orc"]["mounted"], bool(fight.of_kind("lost_turn"))) == (mounted, stunned)


def test_a_dead_mount_or_rider_ends_the_ride_with_no_test():
    fight = strike(jan(), orc({"mount_hp": 500}, **RIDER), at_mount=True, hit=500, damage=500)
    assert (fight["Orc"]["mounted"], fight.of_kind("save")) == (False, [])
    assert not strike(jan(), orc({"hp": 400}, **RIDER), hit=400, damage=400)["Orc"]["mounted"]
    assert strike(jan(), orc({"hp": 400}, **RIDER), hit=400, damage=399)["Orc"]["mounted"]


def test_critical_luck_unhorses_but_stuns_only_one_who_fights_on():
    fight = strike(jan(), orc({"hp": 800}, **RIDER), {"criticals": True}, hit=50, damage=480)
    assert (fight["Orc"]["mounted"], fight.of_kind("afflicted")) == (False, [])


@pytest.mark.parametrize(
    ("do", "sheet", "hit", "stuns"),
    [
        ("charge", {"dexterity": 700}, 102, True),
        ("charge", {"dexterity": 700}, 103, False),
        ("charge", {"dexterity": 300}, 50, False),
        ("kick", {}, 102, True),
        ("kick", {}, 103, False),
    ],
)
def test_a_charge_or_kick_stuns_from_80_per_cent(do, sheet, hit, stuns):
    assert bool(strike(jan(**RIDER, **sheet), orc(), FULL, do=do, hit=hit).of_kind("lost_turn")) == stuns


def test_a_kick_stuns_on_critical_luck():
    mud = [{"name": "mud", "value": -400}]
    assert strike(jan(**RIDER), orc(), FULL, do="kick", hit=50, modifiers=mud).of_kind("lost_turn")


@pytest.mark.parametrize(
    ("start", "keys", "why"),
    [
        ({"on_foot": True}, {"do": "kick"}, ["on_foot"]),
        ({"mount_hp": 599}, {"do": "kick"}, ["mount_unfit"]),
        ({"mount_hp": 599}, {"do": "charge"}, ["mount_unfit"]),
        ({"mount_hp": 600}, {"do": "charge"}, []),
        ({}, {"do": "charge", "distance": 19.5}, ["run_up"]),
        ({}, {"at_mount": True}, ["target_on_foot"]),
    ],
)
def test_what_is_impossible_is_dropped(start, keys, why):
    assert strike(jan(start, **RIDER), orc(), **keys).dropped == why


def test_mounting_and_dismounting_act_at_once_and_as_written():
    kick = blow("Orc", "kick")
    assert Fight([jan({"on_foot": True}, **RIDER), orc()], [post("Jan", "mount", kick)]).attacks
    assert Fight([jan(**RIDER), orc()], [post("Jan", "dismount", kick)]).dropped == ["on_foot"]
    assert Fight([jan(**RIDER), orc()], [post("Jan", "dismount"), post("Orc", blow("Jan"))]).thresholds == [
        500
    ]
    assert Fight([jan(**RIDER), orc()], [post("Jan", "mount"), post("Orc", "mount")]).dropped == [
        "mounted",
        "no_mount",
    ]


def test_a_mount_sits_under_its_rider_by_name_or_species():
    house = {"species": [{"name": "Wolf", "hp": 900}]}
    cards = Fight([jan(mount={"name": "Kasztan"}), orc(mount={"species": "Wolf"})], house=house).scene().cards
    shown = [(str(name), mount.meters[0].maximum) for name, mount in (card.standing.mount for card in cards)]
    assert shown == [("Kasztan", 3000), ("Wolf", 900)]


def called(*steps):
    return Fight([jan(**SKILLED, luck=640), orc()], [{"gm": "test", "who": "Jan", **step} for step in steps])


def penalty(value):
    return [{"name": "scree", "value": value}]


@pytest.mark.parametrize(
    ("step", "threshold"),
    [
        ({"attribute": "wisdom", "modifiers": penalty(-50)}, 450),
        ({"attribute": "dexterity", "concerns": "riding", "modifiers": penalty(-200)}, 380),
        ({"attribute": "dexterity", "concerns": "riding", "modifiers": penalty(-50)}, 500),
        ({"attribute": "charisma", "concerns": "animal_care", "modifiers": penalty(-200)}, 360),
        ({"attribute": "luck", "mount": True}, 640),
        ({"attribute": "strength", "mount": True}, 700),
        ({"attribute": "strength", "mount": True, "against": "Orc", "modifiers": penalty(-300)}, 900),
        ({"attribute": "endurance", "mount": True}, 700),
        ({"attribute": "endurance", "mount": True, "concerns": "hardiness"}, 900),
    ],
)
def test_a_called_test_counts_skills_and_a_mounts_bonuses(step, threshold):
    assert called(step).events[0].figures["test"]["outcome"][1] == threshold


@pytest.mark.parametrize(
    ("dice", "told"), [([100, 200], "Jan wins"), ([501, 500], "Orc wins"), ([7, 7], "a draw")]
)
def test_a_contest_goes_to_the_greater_margin(dice, told):
    fight = called({"attribute": "strength", "against": "Orc", "dice": dice, "purpose": "the gate"})
    assert told in fight.told()
    assert "the gate" in fight.told()


def test_each_called_test_has_its_own_dice():
    first, second = called({"attribute": "luck"}, {"attribute": "luck"}).events
    assert first.rolls[0].label != second.rolls[0].label


@pytest.mark.parametrize(
    ("step", "why"),
    [
        ({"against": "Orc", "against_mount": True}, "Orc has no mount"),
        ({"against": "Bob"}, "against: no"),
        ({"against": "Jan"}, "themselves"),
    ],
)
def test_an_impossible_test_is_refused(step, why):
    with pytest.raises(Refusal, match=why):
        called({"attribute": "speed", **step})

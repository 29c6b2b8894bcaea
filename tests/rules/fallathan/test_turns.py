import pytest

from core.errors import Refusal
from tests.rules.fallathan.arena import (
    CROSSBOW,
    FULL,
    MAGE,
    PISTOLS,
    RULES,
    Fight,
    blow,
    iga,
    imp,
    jan,
    orc,
    post,
)

AT_ORC, SHOT = blow("Orc"), blow("Orc", "shoot")


def hits(who, target, damage, **dice):
    return post(who, blow(target, hit=500, damage=damage, **dice))


def spell(hit, **dice):
    return post("Jan", blow("Orc", "cast", hit=hit, damage=500, **dice))


def correction(who, **figures):
    return {"gm": "correction", "who": who, "figures": figures}


def test_initiative_is_a_d1000_plus_speed_and_a_latecomer_rolls_on_joining():
    join = {"gm": "join", "combatant": orc({"initiative": None}, speed=640)}
    fight = Fight([jan()], [join])
    (rolled,) = fight.of_kind("initiative")
    assert fight.condition("Orc").initiative == rolled.rolls[0].faces[0] + 640


def test_ties_go_to_speed_and_then_to_who_joined_first():
    tied = {"initiative": 5}
    fight = Fight([orc(tied), jan(tied), imp(tied, speed=501)])
    assert fight.names(RULES.in_order(fight.state)) == ["Imp", "Orc", "Jan"]


@pytest.mark.parametrize(
    ("sheet", "actions", "why"),
    [
        ({}, [AT_ORC, "heal"], "one attack"),
        ({}, ["dodge", "dodge"], "one dodge"),
        ({}, ["move", "flee"], "one movement"),
        (CROSSBOW, ["reload", SHOT, "dodge"], "long weapon allows 2"),
        (PISTOLS, ["reload", "aim", SHOT, "move"], "allows 3"),
        (PISTOLS, [SHOT, SHOT], "one attack"),
        (PISTOLS, ["reload", AT_ORC], "no other attack"),
    ],
)
def test_a_limit_is_named_and_the_gm_can_waive_it(sheet, actions, why):
    with pytest.raises(Refusal, match=why):
        Fight([jan(**sheet), orc()], [post("Jan", *actions)])
    waived = Fight([jan(**sheet), orc()], [post("Jan", *actions, waived=True)])
    assert {event.action for event in waived.events} >= set(range(1, len(actions) + 1))


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (blow("Jan"), "target: Nobody can attack themselves"),
        (SHOT, "no bow"),
        (blow("Orc", "shoot", weapon="pistol", both=True), "pistol in each hand"),
        (blow("Orc", manoeuvre="Feint"), "no manoeuvre"),
        (blow("Orc", "cast", targets=["Bob"], area=True), r"targets\[0\]: no combatant"),
        (blow("Orc", "cast", targets=["Imp"]), "Only an area spell"),
        ({"do": "cast"}, "target: This is required"),
    ],
)
def test_a_senseless_action_is_refused(action, why):
    with pytest.raises(Refusal, match=why):
        Fight([jan(), orc(), imp()], [post("Jan", action)])


def test_a_move_takes_effect_as_the_turn_ends():
    fight = Fight([jan(), orc()], [post("Jan", {"do": "move", "to": "on the bridge"}), hits("Orc", "Jan", 5)])
    assert [event.kind for event in fight.events] == ["attack", "deed"]
    assert fight.combatant("Jan").position == "on the bridge"


@pytest.mark.parametrize(("damage", "status"), [(100, "fled"), (450, "unconscious")])
def test_flight_needs_only_consciousness_at_the_end(damage, status):
    posts = [post("Jan", "flee"), hits("Orc", "Jan", damage, last_chance=1)]
    assert Fight([jan({"hp": 450}), orc()], posts)["Jan"]["status"] == status


def test_the_gm_can_say_that_a_flight_fails():
    answer = {"gm": "answer", "who": "Jan", "action": 1, "question": "flight", "value": "no"}
    assert Fight([jan()], [post("Jan", "flee"), answer])["Jan"]["status"] == "fighting"
    assert Fight([jan()], [post("Jan", {"do": "flee", "succeeds": False})])["Jan"]["status"] == "fighting"


def test_attacks_on_the_fled_the_dead_and_the_newly_fallen_are_dropped():
    assert Fight([jan(), orc()], [post("Orc", "flee")], [post("Jan", AT_ORC)]).dropped == ["target_fled"]
    assert Fight([jan(), orc({"hp": 0})], [post("Jan", AT_ORC)]).dropped == ["target_down"]
    posts = [hits("Iga", "Orc", 1), post("Jan", AT_ORC), post("Orc", "flee")]
    assert Fight([iga(), jan(), orc({"hp": 400})], posts).dropped == ["target_down", "not_fighting"]


def test_someone_already_down_can_be_struck_and_cannot_dodge():
    fight = Fight([jan(), orc({"hp": 399})], [hits("Jan", "Orc", 399, dodge=1), post("Orc", "dodge")])
    assert (fight["Orc"]["status"], fight["Orc"]["hp"]) == ("dead", 0)


def test_the_disabled_can_move_but_not_fight():
    fight = Fight([jan({"hp": 399}), orc({"hp": 400})], [post("Jan", AT_ORC, "dodge", "flee")])
    assert (fight.dropped, fight["Jan"]["status"], fight["Orc"]["status"]) == (
        ["disabled"] * 2,
        "fled",
        "fighting",
    )
    assert {offer.action["do"] for offer in RULES.offers(fight.played[0].state, fight.id("Jan"))} == {
        "move",
        "heal",
        "flee",
    }


def test_the_last_chance_comes_once_and_endurance_is_tested_while_unconscious():
    rounds = [[hits("Orc", "Jan", 500, last_chance=1, endurance=900)]] * 2
    cast, options = [jan({"hp": 400}), orc()], {"endurance": "players"}
    assert Fight(cast, rounds[0], options=options)["Jan"]["status"] == "unconscious"
    fight = Fight(cast, *rounds, options=options)
    assert fight["Jan"]["status"] == "dead"
    assert "endurance" in fight.attacks[0].facts["passed"]


def test_a_failed_last_chance_is_death():
    assert (
        Fight([jan({"hp": 400}), orc()], [hits("Orc", "Jan", 500, last_chance=501)])["Jan"]["status"]
        == "dead"
    )


@pytest.mark.parametrize(
    ("amount", "hp", "status"), [(398, 399, "disabled"), (399, 400, "fighting"), (9000, 2000, "fighting")]
)
def test_healing_wakes_the_unconscious_who_fight_from_the_next_turn(amount, hp, status):
    heal = post("Iga", {"do": "heal", "target": "Jan", "amount": amount})
    fight = Fight(
        [iga(), jan({"hp": 400}), orc()],
        [hits("Orc", "Jan", 500, last_chance=1)],
        [heal, post("Jan", AT_ORC)],
    )
    assert (fight["Jan"]["hp"], fight["Jan"]["status"], fight.attacks) == (hp, status, [])


def test_the_dead_are_not_healed():
    assert Fight([jan(), iga({"hp": 0})], [post("Jan", {"do": "heal", "target": "Iga"})]).dropped == [
        "target_dead"
    ]


@pytest.mark.parametrize(
    ("value", "hp", "answered"), [("75", 575, True), ("lots", 700, False), ("-5", 700, False)]
)
def test_the_gm_is_asked_how_much_is_healed(value, hp, answered):
    answer = {"gm": "answer", "who": "Jan", "action": 1, "question": "amount", "value": value}
    fight = Fight([jan({"hp": 500})], [post("Jan", "heal"), answer])
    assert (fight["Jan"]["hp"], fight.events[0].questions[0].answered) == (hp, answered)


@pytest.mark.parametrize(
    ("target", "dice", "panics"),
    [
        (orc(), {}, True),
        (orc(monster=True, level=100), {}, True),
        (orc(monster=True, level=101), {}, False),
        (orc(level=101), {}, True),
        (orc({"hp": 600}), {}, False),
        ({**orc(), "npc": False}, {"panic": 500}, False),
        ({**orc(), "npc": False}, {"panic": 501}, True),
    ],
)
def test_who_panics(target, dice, panics):
    assert bool(Fight([jan(**MAGE), target], [spell(95, **dice)]).of_kind("lost_turn")) == panics


def test_a_spell_that_misses_or_is_dodged_is_not_the_first():
    rounds = [[spell(900)], [spell(500, dodge=1), post("Orc", "dodge")], [spell(95)]]
    assert Fight([jan(**MAGE), orc()], *rounds).of_kind("lost_turn")


def test_stun_and_panic_together_cost_one_turn_and_its_dodge():
    lost = [
        correction("Jan", stunned=True, panicked=True),
        post("Jan", AT_ORC, "dodge"),
        hits("Orc", "Jan", 5, dodge=1),
    ]
    fight = Fight([jan(), orc()], lost)
    assert (fight.results, fight.dropped, fight["Jan"]["effects"]) == ([("hit", 5)], ["lost_turn"] * 2, [])
    assert Fight([jan(), orc()], lost, [post("Jan", AT_ORC)]).attacks


def test_a_house_effect_hinders_and_hurts_for_its_length():
    burn = {"gm": "effect", "who": "Jan", "name": "burning"}
    assert Fight([jan(), orc()], [burn, post("Jan", AT_ORC)]).thresholds == [450]
    fight = Fight([jan(), orc()], [burn], [], [post("Jan", AT_ORC)])
    assert (fight["Jan"]["hp"], fight.thresholds) == (1800, [500])


def test_a_house_effect_can_heal_or_kill():
    house = {"effects": [{"name": "Balm", "healing": 60}, {"name": "Acid", "damage": 500}]}
    steps = [{"gm": "effect", "who": "Jan", "name": "balm"}, {"gm": "effect", "who": "Orc", "name": "Acid"}]
    fight = Fight([jan({"hp": 300}), orc({"hp": 600})], steps, [], house=house)
    assert (fight["Jan"]["hp"], fight["Jan"]["status"], fight["Orc"]["status"]) == (420, "fighting", "dead")


def test_the_gm_can_stun_by_an_effect():
    stun = {"gm": "effect", "who": "Jan", "name": "stunned"}
    assert Fight([jan(), orc()], [stun, post("Jan", AT_ORC)]).dropped == ["lost_turn"]
    assert Fight([jan(), orc()], [stun], [post("Jan", AT_ORC)]).attacks


def test_a_correction_settles_status_and_saddle():
    fight = Fight(
        [jan(mount={}), orc(mount={})], [correction("Jan", hp=0), correction("Orc", hp=9999, mount_hp=0)]
    )
    assert (fight["Jan"]["status"], fight["Jan"]["mounted"]) == ("dead", False)
    assert (fight["Orc"]["hp"], fight["Orc"]["mounted"]) == (2000, False)
    given = Fight([jan()], [{"gm": "correction", "who": "Jan", "sheet": {"mount": {}}}])
    assert given["Jan"]["mount_hp"] == 3000


def test_the_opening_says_that_criticals_are_off_and_which_house_figures_count():
    def opening(options):
        return "\n".join(map(str, Fight([jan(armour="heavy")], options=options).scene().rules_in_use))

    assert "are off" in opening({})
    assert "heavy armour" not in opening({})
    assert "heavy armour −160 / −100" in opening(FULL)
    assert "polearm" not in opening(FULL)


def test_only_this_fights_losses_are_offered_for_keeping():
    posts = [
        post("Jan", "reload"),
        hits("Orc", "Jan", 300, weapon="unarmed"),
        hits("Imp", "Jan", 200, at_mount=True),
    ]
    fight = Fight([jan(**CROSSBOW, hp_lost=100, mount={}), orc(dexterity=600), imp()], posts)
    taken = [str(loss.label) for loss in RULES.losses.taken(fight.state, fight.id("Jan"))]
    assert taken == ["−300 HP", "ammunition −1", "horse: −200 HP"]


def test_nobody_starts_with_more_hit_points_than_they_have():
    with pytest.raises(Refusal, match=r"start\.hp: This must be at most 2000"):
        Fight([jan({"hp": 2001})])

import pytest
from django.core.exceptions import PermissionDenied

from characters.access import Viewer
from characters.models import Role
from characters.services.links import create_link
from combat.services import declaring, ending, journal, rounds
from combat.state.open_round import OpenRound, audience_of
from core.errors import Refusal, Stale
from rules.engine.audience import GM
from tests import cast
from tests.combat.services.party import CLEAN, Party, melee

pytestmark = pytest.mark.django_db


def actions(party, who="Ada"):
    return party.declared()[who].dump()["actions"]


def order(party):
    return list(party.declared())


@pytest.mark.parametrize("other", ["Bor", "Bandit"])
def test_a_player_declares_only_for_their_own_character(party, other):
    party.declare(other)
    with pytest.raises(PermissionDenied):
        party.declare(other, {"do": "think"}, by=party.players["Ada"])
    with pytest.raises(PermissionDenied):
        declaring.withdraw(party.players["Ada"], party.fight, party.id(other))
    with pytest.raises(PermissionDenied):
        declaring.declare(party.players["Ada"], party.fight, party.declaration("Ada"), also=party.ids(other))
    assert order(party) == [other]


@pytest.mark.parametrize("role", [Role.MODERATOR, Role.SPECTATOR])
def test_onlookers_declare_nothing(party, role):
    with pytest.raises(PermissionDenied):
        party.declare("Ada", by=Viewer.of(create_link(party.campaign, role, "Onlooker")))


def test_entered_dice_are_the_gms_alone(party):
    with pytest.raises(Refusal, match=r"actions\[0\].dice: Only the GM"):
        party.declare("Ada", melee(dice=CLEAN))
    party.declare("Ada", melee(dice=CLEAN), by=party.gm)
    assert party.drafted()[0].rolls[0].faces == (10, 10)


def test_a_players_edit_keeps_the_dice_that_the_gm_entered(party):
    party.declare("Ada", melee(dice=CLEAN), by=party.gm)
    party.declare("Ada", melee(place="arm"))
    assert (actions(party)[0]["place"], actions(party)[0]["dice"]["attack"]) == ("arm", [10, 10])


def test_a_players_edit_keeps_the_gms_waiver():
    party = Party("fallathan")
    twice = [{"do": "attack", "target": "Bandit"}] * 2
    party.declare("Ada", *twice, by=party.gm, waived=True)
    party.declare("Ada", *twice, link="https://forum.example/t/1")
    assert party.open_round.declarations[0].waived
    with pytest.raises(Refusal, match="allows 3 actions"):
        party.declare("Ada", *twice, *twice)


def test_a_hidden_target_is_refused_like_one_that_does_not_exist(party):
    party.add("Archer", hidden=True)
    for target in ("Archer", party.id("Archer"), "Nobody"):
        with pytest.raises(Refusal) as caught:
            party.declare("Ada", melee(target))
        assert str(caught.value) == f'actions[0].target: no combatant is called "{target}"'


def test_an_action_keeps_its_id_while_it_is_the_same_deed(party):
    party.declare("Ada", melee())
    party.declare("Ada", {"do": "think"}, melee(place="arm"))
    assert [action["id"] for action in actions(party)] == [2, 1]


def test_an_id_is_never_given_to_another_deed(party):
    party.declare("Ada", melee())
    declaring.withdraw(party.players["Ada"], party.fight, party.id("Ada"))
    party.declare("Ada", melee("Bor", id=1))
    assert actions(party)[0]["id"] == 2


def test_an_edited_declaration_keeps_its_place(party):
    for name in ("Bor", "Ada"):
        party.declare(name, melee())
    party.declare("Bor", {"do": "think"})
    assert order(party) == ["Bor", "Ada"]


def test_the_gm_reorders_in_one_step(party):
    for name in ("Ada", "Bor", "Bandit"):
        party.declare(name)
    declaring.reorder(party.gm, party.fight, party.ids("Bandit", "Bor"))
    assert order(party) == ["Bandit", "Bor", "Ada"]
    with pytest.raises(PermissionDenied):
        declaring.reorder(party.players["Ada"], party.fight, party.ids("Ada"))


def test_a_late_player_declares_only_once_admitted(party):
    party.resolve()
    with pytest.raises(Stale, match="let you in late"):
        party.declare("Ada", melee())
    rounds.admit(party.gm, party.fight, party.id("Ada"))
    party.declare("Ada", melee())
    with pytest.raises(Stale):
        party.declare("Bor", melee())
    assert [event.who for event in party.drafted()] == ["Ada"]


def test_a_declaration_sent_twice_is_made_once(party):
    for _attempt in range(2):
        party.declare("Ada", melee(), seen="1.0")
    assert party.count("declare") == 1


def test_a_stale_edit_of_the_same_declaration_is_refused(party):
    party.declare("Ada", melee(), by=party.gm, seen="1.0")
    with pytest.raises(Stale):
        party.declare("Ada", {"do": "think"}, seen="1.0")
    party.declare("Bor", melee(), seen="1.0")
    assert (actions(party)[0]["do"], order(party)) == ("melee", ["Ada", "Bor"])


def test_a_declaration_meant_for_the_last_round_does_not_land_in_this_one(party):
    party.publish()
    with pytest.raises(Stale, match="moved to round 2"):
        party.declare("Ada", melee(), seen="1.0")


def test_a_group_attacks_in_one_entry_that_one_undo_takes_back(party):
    party.add("Wolf", 3)
    wolves = ["Wolf 1", "Wolf 2", "Wolf 3"]
    declaring.attack(party.gm, party.fight, party.ids(*wolves), party.id("Ada"))
    assert {who: each.actions[0].target for who, each in party.declared().items()} == dict.fromkeys(
        wolves, "Ada"
    )
    party.undo()
    assert order(party) == []


def test_repeating_drops_entered_dice_and_leaves_out_those_whose_target_is_gone(party):
    party.declare("Ada", melee(), by=party.gm)
    party.declare("Bandit", melee("Bor", dice={"attack": [1, 1], "defence": [6, 6]}))
    party.add("Wolf")
    party.declare("Bor", melee("Wolf"))
    party.publish()
    party.step("leave", "Wolf")
    party.correct("Bandit", status="fighting")
    assert declaring.repeat(party.gm, party.fight, party.ids("Ada", "Bor", "Bandit")) == ["Bor"]
    assert actions(party, "Bandit")[0]["dice"] is None


def test_secret_declarations_show_only_that_they_were_made(party):
    party.configure(secret_declarations=True)
    party.declare("Ada", melee())
    ada = party.open_round.scene(audience_of(party.players["Bor"], party.fight)).cards[0]
    assert (ada.declared, ada.declaration) == (True, None)


def test_the_round_does_not_wait_for_someone_who_is_down(party):
    party.correct("Bor", status="out")
    party.publish()
    assert [card.name for card in party.open_round.scene(GM).awaited] == ["Ada", "Bandit"]


def test_similar_names_are_five_combatants_who_can_each_be_targeted():
    names = ["Dan", "Daniel", "Łucja", "Lucja", "Győző"]
    party = Party(npcs=names)
    for name in names:
        party.declare("Ada", melee(name))
        assert [event.target for event in party.drafted()] == [name]


def test_nobody_declares_in_a_fight_that_is_over(party):
    ending.end(party.gm, party.fight)
    with pytest.raises(Stale, match="over"):
        party.declare("Ada")


def test_a_round_that_is_full_of_changes_can_still_be_published(party, monkeypatch):
    monkeypatch.setattr(journal, "MAX_ENTRIES", 1)
    party.declare("Ada", melee())
    with pytest.raises(Refusal, match="too many times"):
        party.declare("Ada", melee(place="arm"))
    party.resolve()
    rounds.publish(party.gm, party.fight, narration="At last.")
    assert party.open_round.last.narration == "At last."


def test_a_group_order_leaves_a_players_own_declaration(gm, player, fight):
    cast.declare(player, fight, "Ada", {"do": "think"})
    ids = cast.ids(fight)
    declaring.attack(gm, fight, [ids["Ada"], ids["Bor"]], ids["Bandit 1"])
    assert [(each.who, each.actions[0].do) for each in OpenRound(fight).declarations] == [
        (ids["Ada"], "think"),
        (ids["Bor"], "melee"),
    ]

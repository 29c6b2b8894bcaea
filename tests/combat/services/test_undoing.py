import pytest
from django.core.exceptions import PermissionDenied

from combat.services import journal, rounds, undoing
from core.errors import Stale
from tests.combat.services.party import Party, melee

pytestmark = pytest.mark.django_db


def test_undoing_the_wrong_kill_gives_everything_back_and_stays_on_record():
    party = Party("fallathan", players=(), start=False)
    party.add(
        party.character("Ada", main="firearms", weapon="pistol"), side="Guards", start={"loaded": False}
    )
    party.start()
    party.step("effect", "Bandit", name="dazzled", rounds=1)
    before = party.open_round.state
    party.declare("Ada", {"do": "reload"}, {"do": "shoot", "target": "Bandit"})
    party.resolve()
    party.step("ruling", "Ada", action=2, result="hit", harm=5000, reason="Point blank")
    party.publish()
    assert party.condition("Bandit").status != "fighting"
    assert party.condition("Ada").ammunition == before.conditions[party.id("Ada")].ammunition - 1
    party.undo()
    assert party.open_round.state == before
    assert party.fight.entries.last().reverts.kind == "publish"
    assert party.open_round.round.publications.count() == 1


def test_undo_goes_back_any_number_of_rounds_and_keeps_players_words_and_the_dice(party):
    first = []
    for number in (1, 2, 3):
        party.declare("Ada", {"do": "other", "name": f"Shout {number}"})
        party.declare("Bor", melee("Ada"))
        rounds.narrate(party.gm, party.fight, number, f"Part {number}.")
        first.append(party.publish())
    party.undo("lock", 1)
    assert (party.stored().round, party.open_round.locked) == (1, False)
    for old in first:
        new = party.publish()
        assert (new.events, new.state, new.narration) == (old.events, old.state, old.narration)
        assert (new.amended, new.marks) == (True, [])


def test_undo_takes_back_an_npcs_orders_but_not_those_typed_for_a_player(party):
    party.declare("Bandit", melee("Ada"))
    party.declare("Ada", melee(), by=party.gm)
    party.undo()
    assert list(party.declared()) == ["Ada"]
    assert not undoing.undoable(party.fight)


def test_a_declaration_outlives_the_undone_arrival_of_its_target(party):
    party.add("Wolf")
    party.declare("Ada", melee("Wolf"))
    party.undo()
    assert [event["kind"] for event in party.publish().events] == ["dropped"]


def test_an_undo_sent_twice_acts_once(party):
    party.correct("Ada", fatigue=1)
    party.correct("Ada", fatigue=2)
    newest = undoing.undoable(party.fight)[0].pk
    for _click in range(2):
        undoing.undo(party.gm, party.fight, newest, newest)
    assert party.condition("Ada").fatigue == 1


def test_undo_reverts_nothing_that_its_list_did_not_show(party):
    party.correct("Ada", fatigue=1)
    shown = undoing.undoable(party.fight)[0].pk
    party.correct("Bor", fatigue=1)
    with pytest.raises(Stale):
        undoing.undo(party.gm, party.fight, shown, shown)
    with pytest.raises(PermissionDenied):
        undoing.undo(party.players["Ada"], party.fight, shown)
    assert party.count("undo") == 0


def test_another_fights_entry_cannot_be_undone_from_here(party):
    other = Party()
    other.resolve()
    with pytest.raises(Stale):
        undoing.undo(party.gm, party.fight, undoing.undoable(other.fight)[0].pk)


def test_a_round_that_is_full_of_changes_can_still_be_undone(party, monkeypatch):
    party.publish()
    monkeypatch.setattr(journal, "MAX_ENTRIES", 2)
    party.undo("lock")
    assert (party.stored().round, party.open_round.locked) == (1, False)

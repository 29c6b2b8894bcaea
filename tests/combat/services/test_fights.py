import pytest
from django.core.exceptions import PermissionDenied

from characters.models import Link
from characters.services.sheets import save_character
from combat.services import fights, lineups
from combat.state import lineup
from combat.state.open_round import OpenRound
from core.errors import Refusal, Stale
from core.shapes import parse
from tests.combat.services.party import Party

pytestmark = pytest.mark.django_db


@pytest.fixture
def preparing():
    return Party(players=["Ada"], npcs=(), start=False)


def seats(party):
    return {seat.name: seat for seat in parse(lineup.Lineup, party.stored().setup).seats}


def test_labels_are_never_reused_in_the_setup(preparing):
    preparing.add("Bandit", 3)
    for name in ("Bandit 2", "Bandit 4"):
        lineups.remove_seat(preparing.gm, preparing.fight, seats(preparing)[name].id)
        preparing.add("Bandit")
    assert list(seats(preparing)) == ["Ada", "Bandit 1", "Bandit 3", "Bandit 5"]


def test_labels_are_never_reused_in_a_running_fight(preparing):
    preparing.add("Bandit", 3)
    preparing.start()
    preparing.step("leave", "Bandit 2")
    preparing.add("Bandit")
    assert preparing.names() == ["Ada", "Bandit 1", "Bandit 3", "Bandit 4"]


def test_a_players_character_is_in_a_fight_once_and_gets_their_name_back(preparing):
    ada = preparing.campaign.characters.get()
    with pytest.raises(Refusal, match="already in this fight"):
        preparing.add(ada)
    lineups.remove_seat(preparing.gm, preparing.fight, seats(preparing)["Ada"].id)
    preparing.add(ada, 5)
    assert list(seats(preparing)) == ["Ada"]


@pytest.mark.parametrize("running", [False, True])
def test_an_addition_sent_twice_adds_once(preparing, running):
    if running:
        preparing.start()
    seen = lineups.roster_revision(preparing.fight, preparing.open_round if running else None)
    for _click in range(2):
        preparing.add("Wolf", 2, seen=seen)
    preparing.start()
    assert preparing.names() == ["Ada", "Wolf 1", "Wolf 2"]


def test_a_fight_holds_two_hundred(preparing):
    preparing.add("Rat", 199)
    with pytest.raises(Refusal, match="at most 200"):
        preparing.add("Rat")


def test_an_empty_fight_does_not_start():
    with pytest.raises(Refusal, match="Add someone"):
        Party(players=(), npcs=())


def test_starting_twice_starts_once_and_closes_the_setup(party):
    party.start()
    assert (party.count("start"), party.fight.rounds.count()) == (1, 2)
    with pytest.raises(Stale, match="already started"):
        lineups.remove_seat(party.gm, party.fight, seats(party)["Ada"].id)


def test_a_seat_keeps_the_gms_changes_and_follows_the_rest_of_the_sheet(preparing):
    seat = seats(preparing)["Ada"]
    (entrant,) = lineup.entrants(preparing.campaign, [seat])
    edited = entrant.model_copy(update={"sheet": entrant.sheet.model_copy(update={"shield": True})})
    lineups.change_seat(preparing.gm, preparing.fight, seat.id, edited, seat.revision)
    with pytest.raises(Stale):
        lineups.change_seat(preparing.gm, preparing.fight, seat.id, entrant, seat.revision)
    ada = preparing.campaign.characters.get()
    save_character(ada, ada.read_sheet().model_copy(update={"bracer": True}))
    preparing.start()
    sheet = preparing.combatant("Ada").sheet
    assert (sheet.shield, sheet.bracer) == (True, True)


def test_a_saved_setup_starts_a_fight_with_new_ids_even_once_a_character_is_deleted(party):
    saved, old = lineups.save_setup(party.gm, party.fight, "Ford"), seats(party)
    party.campaign.characters.filter(name="Bor").delete()
    party.fight = fights.create(party.gm, "Again", saved.setup)
    party.start()
    assert party.names() == ["Ada", "Bor", "Bandit"]
    assert all(seat.id != old[name].id for name, seat in seats(party).items())


def test_a_player_who_joins_late_is_in_the_cast(party):
    party.add(party.character("Cilla"), side="Guards")
    assert [each.name for each in party.fight.cast.all()] == ["Ada", "Bor", "Cilla"]


def test_players_do_not_manage_fights(party):
    ada, fight = party.players["Ada"], party.fight
    for attempt in (
        lambda: fights.create(ada, "Mine"),
        lambda: lineups.add(ada, fight, ["Wolf"], "Guards"),
        lambda: fights.configure(ada, fight, name="Mine"),
        lambda: lineups.save_setup(ada, fight, "Mine"),
        lambda: fights.delete(ada, fight),
    ):
        with pytest.raises(PermissionDenied):
            attempt()


def test_deleting_a_fight_removes_its_watch_link(party):
    party.publish()
    party.undo()
    fights.delete(party.gm, party.stored())
    assert not Link.objects.filter(role="spectator").exists()


def test_hidden_npcs_leave_no_gap_in_the_numbers(gm, fight):
    lineups.add(gm, fight, ["Bandit"], "Bandits", count=2, hidden=True)
    lineups.add(gm, fight, ["Bandit"], "Bandits")
    assert list(OpenRound(fight).names.values())[-3:] == ["Bandit A", "Bandit B", "Bandit 3"]

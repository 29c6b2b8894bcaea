"""Real threads, each with its own connection and its own copy of the fight."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from characters.access import Viewer
from combat import jobs
from combat.services import declaring, ending, fights, rounds
from combat.state.open_round import OpenRound
from combat.state.payloads import DRAFT
from core.errors import Stale
from tests.combat.services.party import Party, account, melee

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(calls):
    """How many were turned away as stale. Any other error is raised."""
    barrier = Barrier(len(calls))

    def run(call):
        try:
            barrier.wait(timeout=30)
            call()
        except Stale:
            return 1
        finally:
            connection.close()
        return 0

    with ThreadPoolExecutor(len(calls)) as pool:
        return sum(pool.map(run, calls))


def test_twenty_players_who_declare_at_once_all_land_and_the_round_publishes_itself_once():
    party = Party(players=[f"Guard {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"])
    party.configure(self_publishing=True)
    party.declare("Bandit")
    calls = [
        partial(declaring.declare, player, party.stored(), party.declaration(name, melee()), "1.0")
        for name, player in party.players.items()
    ]
    assert at_once(calls) == 0
    assert (len(party.open_round.last.declarations), party.count("publish")) == (21, 1)


def test_two_gms_who_publish_at_once_publish_once():
    party = Party()
    party.resolve()
    seen, gms = party.open_round.revision(DRAFT), [party.gm, Viewer.as_gm(party.campaign, account("deputy"))]
    assert at_once([partial(rounds.publish, gm, party.stored(), seen) for gm in gms]) == 1
    assert (party.stored().round, party.count("publish")) == (2, 1)


def test_several_pollers_publish_an_overdue_round_once():
    party = Party()
    party.configure(self_publishing=True, round_hours=1)
    party.declare("Ada", melee())
    party.fight.rounds.update(deadline=timezone.now() - timedelta(hours=9))
    at_once([jobs.publish_overdue] * 4)
    assert (party.stored().round, party.stored().paused) == (2, False)


def test_two_fights_that_end_at_once_both_leave_their_wounds():
    party, calls = Party(), []
    for severity in (1, 2):
        party.fight = fights.create(party.gm, "Another", party.fight.setup)
        party.start()
        party.correct("Ada", wounds=[severity])
        keys = [each.key for each in ending.keepable(OpenRound(party.fight))]
        calls.append(partial(ending.end, party.gm, party.stored(), keys))
    assert at_once(calls) == 0
    assert sorted(wound.severity for wound in party.sheet("Ada").wounds) == [1, 2]

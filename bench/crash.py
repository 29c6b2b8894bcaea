"""`kill -9` under writes, fifty times over."""

import random
import time
from collections.abc import Iterator

from bench import audit
from bench.report import Row
from bench.sandbox import disconnect
from bench.server import Server
from bench.writers import Party, writing
from combat.rules.registry import RULESETS

KILLS = 50
KILLS_IN_A_FIGHT = 5  # by when few are left standing


def measure() -> Iterator[Row]:
    parties: list[Party] = []
    logged: list[str] = []
    for kill in range(KILLS):
        if kill % KILLS_IN_A_FIGHT == 0:
            parties += map(Party, RULESETS)
        disconnect()  # Recovering must be the next server's own work.
        playing = parties[-len(RULESETS) :]
        with Server() as server, writing(playing, server.port, pause=0.02) as over:
            _await_a_write(playing)
            time.sleep(random.uniform(0, 0.5))
            over.set()
            server.kill()
        logged += server.errors()
    with Server():
        yield Row("servers killed under writes", str(KILLS))
        yield from audit.verdict(parties, logged)


def _await_a_write(parties: list[Party]) -> None:
    def answered() -> int:
        return sum(len(party.waits) + len(party.faults) for party in parties)

    before = answered()
    while answered() == before:
        time.sleep(0.01)

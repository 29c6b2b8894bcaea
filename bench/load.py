"""Fifty fights at once for a minute, each with a GM and four players writing."""

import time
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import median

from bench import audit
from bench.report import Row, ms
from bench.server import Server
from bench.writers import Party, writing
from rules.registry import RULESETS

FIGHTS = 50
SECONDS = 60


def measure() -> Iterator[Row]:
    parties = [Party(ruleset) for ruleset in islice(cycle(RULESETS), FIGHTS)]
    with Server() as server:
        with writing(parties, server.port, pause=1):
            time.sleep(SECONDS)
        waits = [wait for party in parties for wait in party.waits] or [0]
        writers = sum(len(party.members) for party in parties)
        yield Row(
            f"a write's wait, with {writers} writers", f"{ms(median(waits))} (slowest {ms(max(waits))})"
        )
        yield from audit.verdict(parties, server.errors())

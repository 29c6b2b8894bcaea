"""A forecast of four against four, asked for as its page does."""

import re
from collections.abc import Iterator
from contextlib import closing
from time import perf_counter

from bench.fights import Game
from bench.report import Row, at_most
from bench.server import Server
from bench.visitor import Visitor
from rules.registry import RULESETS

FIGHTS = 1000


def measure() -> Iterator[Row]:
    for ruleset in RULESETS:
        game = Game(ruleset, 8)
        with Server() as server, closing(Visitor(server.port, game.session)) as gm:
            began = perf_counter()
            reply = gm.get(game.url("forecast"))
            slices: list[tuple[int, float, float]] = []
            while not slices or slices[-1][0] < FIGHTS:
                reply = gm.click(game.url("forecast_step"), {"progress": reply.field("progress")})
                played = int(re.findall(r"Fights played: (\d+)", reply.text)[0])
                slices.append((played, perf_counter() - began, server.megabytes()))
        (played, first, before), (_, whole, after) = slices[0], slices[-1]
        yield at_most(f"{ruleset}: first figures, on a new server", first, 1, "s", f"{played} fights")
        yield at_most(f"{ruleset}: {FIGHTS} fights", whole, 5, "s", f"memory {after - before:+.1f} MB")

"""The exact odds of one attack, beside icepool's bare chance to hit."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from statistics import median

from icepool import d6, d10

from bench.fights import Game
from bench.report import Row, at_most, ms, timed
from combat.state.open_round import OpenRound
from rules.registry import RULESETS

REPEATS = 50


def measure() -> Iterator[Row]:
    for name, ruleset in RULESETS.items():
        game = Game(name, 8)
        game.declare()
        attacks = [event for event in OpenRound(game.fight).draft[0] if event.kind == "attack"]
        each = [median(timed(partial(ruleset.odds, attack)) for _ in range(REPEATS)) for attack in attacks]
        note = f"slowest {ms(max(each))}"
        yield at_most(
            f"{name}: hit, harm and outcomes of an attack, warm", median(each) * 1000, 1, "ms", note
        )
    yield Row(
        "icepool: a segments attack's chance to hit", ms(median(timed(_icepool) for _ in range(REPEATS)))
    )


def _icepool() -> Fraction:
    """Half of 2d10 against 2d6, with the attack two ahead. Both are doubled, to stay in whole numbers."""
    return Fraction((2 @ d10 + 4 >= 2 * (2 @ d6)).probability(True))

"""The exact odds of a blow, counted from the figures that the engine played it with.

Every throw of the hit test, the dodge, the damage and Endurance is counted, in whole numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from math import gcd, lcm
from typing import Any

from core.messages import Message
from core.messages import gettext_lazy as _
from rules.engine.display import Odds
from rules.fallathan.blows import NEVER
from rules.fallathan.d1000 import LUCK, Criticals, before_endurance, judge, least_damage, passes
from rules.fallathan.tables import SHAKEN_FROM, SIDES, STRAY_WITHIN

RANGES = 7
NONE = Fraction(0)
Landings = Mapping[tuple[int, bool], int]  # by success and critical luck: throws of the hit test and dodge
Figures = Mapping[str, Any]


@lru_cache(maxsize=1024)
def _landings(threshold: int, dodge: int | None, criticals: Criticals) -> Landings:
    landings: Counter[tuple[int, bool]] = Counter()
    for roll in range(1, passes(threshold, criticals) + 1):
        test, dodged = judge(roll, threshold, criticals), 0
        if dodge is not None and test.critical != LUCK:
            dodged = max(0, min(passes(dodge, criticals), dodge - test.margin - 1))
        landings[test.success, test.critical == LUCK] += SIDES - dodged
    return landings


class Spread:
    """How a blow's harm is distributed, over a chosen set of the throws that land it."""

    def __init__(self, landings: Landings, figures: Figures) -> None:
        self.landed = Fraction(sum(landings.values()), SIDES * SIDES)
        self._first, weights, scale = _draws(landings, figures["power"], figures["by_margin"])
        self._throws = SIDES**3 * scale
        self._cuts: tuple[int, int, int] = figures["bonus"], figures["share"], figures["stops"]
        self.most = max(1, before_endurance(self._first + len(weights) - 1, *self._cuts))
        self._from_draw = list(accumulate(reversed(weights)))[::-1]  # the weight of a draw or a higher one
        threshold = figures["endurance"]["threshold"] if "endurance" in figures else 0
        helps = max(0, min(passes(threshold, tuple(figures["criticals"])), threshold - 1))
        self._margins = range(threshold - helps, threshold)  # of Endurance above 0, from one roll each

    def at_least(self, harm: int) -> Fraction:
        if harm <= 1:
            return self.landed
        margins = self._margins
        unhelped = self._reaching(range(harm, harm + 1)) * (SIDES - len(margins))
        helped = self._reaching(range(harm + margins.start, harm + margins.stop))
        return Fraction(unhelped + helped, self._throws)

    def _reaching(self, damages: range) -> int:
        """For each of `damages`, weigh the draws that do at least that before Endurance, and add up."""
        bonus, share, stops = self._cuts
        # Every `period` points of damage need exactly `stride` more of the draw, so slices can be summed.
        period, stride = share // gcd(share, 100), 100 // gcd(share, 100)
        total, weights = 0, self._from_draw
        for offset, damage in enumerate(damages[:period]):
            count = len(damages[offset::period])
            place = (damage + stops - 1) * 100 // share + 1 - bonus - self._first
            certain = min(count, len(range(place, 0, stride)))  # even the lowest draw reaches these
            total += certain * weights[0]
            total += sum(weights[place + certain * stride : place + count * stride : stride])
        return total


def _draws(landings: Landings, power: int, by_margin: bool) -> tuple[int, list[int], int]:
    """The lowest draw, the weight of each draw from it up, and what the weights were multiplied by."""
    if by_margin:
        above_0, weight = max(0, min(SIDES, power) - 1), sum(landings.values())
        return 0, [weight * (SIDES - above_0), *[weight] * above_0], SIDES
    most = max(1, power)
    starts: defaultdict[int, int] = defaultdict(int)
    for (success, _lucky), throws in landings.items():
        starts[least_damage(success, power)] += throws
    first, scale = min(starts, default=most), lcm(*(most - least + 1 for least in starts))
    steps = [0] * (most - first + 1)
    for least, throws in starts.items():
        steps[least - first] = throws * scale // (most - least + 1)
    return first, list(accumulate(steps)), scale


def of_blow(facts: Mapping[str, Any], figures: Figures) -> Odds:
    if "hit" not in figures:
        return Odds(NONE, ((0, 0, Fraction(1)),), (), _("Magic needs the magical predisposition."))
    dodge = figures["dodge"]["threshold"] if "dodge" in figures else None
    landings = _landings(figures["hit"]["threshold"], dodge, tuple(figures["criticals"]))
    spread = Spread(landings, figures)
    if facts.get("at_mount"):
        outcomes, assumes = _for_mount(spread, figures), _("A mount is not dodged for.")
    else:
        outcomes = _for_target(spread, landings, figures, kick=facts["do"] == "kick")
        assumes = _("The target does not dodge.") if dodge is None else _("The target dodges.")
    possible = tuple((label, share) for label, share in outcomes if share or label is KNOCK_OUT)
    return Odds(Fraction(figures["chance"]), _ranges(spread), possible, assumes)


def _ranges(spread: Spread) -> tuple[tuple[int, int, Fraction], ...]:
    """A few ranges of harm with round bounds, each with its chance."""
    widths = (digit * 10**power for power in range(7) for digit in (1, 2, 3, 5))
    width = next(width for width in widths if width * RANGES >= spread.most)
    edges = [*range(1, spread.most + 1, width), spread.most + 1]
    tails = [(edge, spread.at_least(edge)) for edge in edges]
    ranges = ((low, end - 1, more - less) for (low, more), (end, less) in pairwise(tails) if more > less)
    return ((0, 0, 1 - spread.landed), *ranges)


KNOCK_OUT, STUN, PANIC, FALL = _("A knock-out"), _("A stun"), _("Panic"), _("A fall from the saddle")


def _failing(test: Figures, figures: Figures) -> Fraction:
    return 1 - Fraction(passes(test["threshold"], tuple(figures["criticals"])), SIDES)


def _for_mount(spread: Spread, figures: Figures) -> Iterator[tuple[Message, Fraction]]:
    dies = spread.at_least(figures["mount_hp"])
    shaken = max(NONE, spread.at_least(SHAKEN_FROM) - dies)
    yield _("The mount's death"), dies
    yield FALL, dies + shaken * _failing(figures["riding"], figures)
    if figures["rider_fights"]:
        yield STUN, shaken * Fraction(SIDES + 1 - figures["criticals"][1], SIDES)


def _for_target(
    spread: Spread, landings: Landings, figures: Figures, kick: bool
) -> Iterator[tuple[Message, Fraction]]:
    def leaves_short(harm: int, wanted: Callable[[int, bool], bool]) -> Fraction:
        """The chance that the blow lands in a wanted way, and does less than `harm`."""
        some = {way: throws for way, throws in landings.items() if wanted(*way)}
        if not some or harm > spread.most:
            return Fraction(sum(some.values()), SIDES * SIDES)
        part = Spread(some, figures)
        return part.landed - part.at_least(harm)

    rider = "mount_hp" in figures
    if bears := figures.get("bears"):
        stuns, panics, shocks = (figures.get(f"{key}_from", NEVER) for key in ("stuns", "panics", "shocks"))
        yield KNOCK_OUT, spread.at_least(bears)
        yield (
            STUN,
            leaves_short(bears, lambda success, lucky: success >= stuns or (lucky and (kick or rider))),
        )
        unsaved = _failing(figures["panic"], figures) if "panic" in figures else 1
        shocked = leaves_short(bears, lambda success, _lucky: shocks <= success < panics)
        yield PANIC, shocked * unsaved + leaves_short(bears, lambda success, _lucky: success >= panics)
    yield _("No hit points left"), spread.at_least(figures["hp"])
    if rider:
        strays = _strays(figures) if "stray" in figures else NONE
        thrown = spread.at_least(figures["hp"]) + leaves_short(figures["hp"], lambda _success, lucky: lucky)
        yield FALL, thrown + (strays if figures.get("stray", 0) >= figures["mount_hp"] else 0)
        yield _("A stray hit on the mount"), strays


def _strays(figures: Figures) -> Fraction:
    threshold, (luck, bad_luck) = figures["hit"]["threshold"], figures["criticals"]
    return Fraction(len(range(max(threshold, luck) + 1, min(threshold + STRAY_WITHIN, bad_luck))), SIDES)

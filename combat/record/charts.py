"""Forecasts and statistics as their templates draw them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from combat.record.statistics import Course, Luck
from core.messages import gettext_lazy as _
from rules.engine.display import Meter
from rules.engine.forecast import Share, Tally
from rules.engine.state import State

MOST_COLUMNS = 12
NOTABLE, UNUSUAL = 0.2, 0.05  # luck with a chance below these is called notable, or unusual


class Ending(NamedTuple):
    label: object
    share: Share
    before: Share | None
    won: bool = True

    @property
    def reach(self) -> float:
        return self.share.high - self.share.low


class Risk(NamedTuple):
    name: str
    down: float
    dying: float
    down_before: float | None
    dying_before: float | None


class Column(NamedTuple):
    rounds: str
    share: float
    height: float  # the tallest is 1


def endings(tally: Tally, before: Tally, sides: list[str]) -> Iterator[Ending]:
    def earlier(count: int | None) -> Share | None:
        return before.share(count) if before.runs and count is not None else None

    for side in sides:
        yield Ending(side, tally.share(tally.wins[side]), earlier(before.wins.get(side)))
    yield Ending(_("Nobody left fighting"), tally.share(tally.draws), earlier(before.draws), won=False)
    yield Ending(_("Stalemate"), tally.share(tally.stalemates), earlier(before.stalemates), won=False)


def risks(tally: Tally, before: Tally, opening: State) -> dict[str, list[Risk]]:
    """Each combatant's chances of going down and of dying, grouped by side."""
    sides: dict[str, list[Risk]] = {}
    for one in opening.present():
        name, known = one.name, one.name in before.down
        risk = Risk(
            name,
            tally.down[name] / tally.runs,
            tally.dying[name] / tally.runs,
            before.down[name] / before.runs if known else None,
            before.dying[name] / before.runs if known else None,
        )
        sides.setdefault(one.side, []).append(risk)
    return sides


def lengths(tally: Tally) -> list[Column]:
    """How long the fights lasted, in few enough columns for a phone. The last holds the rare long ones."""
    if not tally.lengths:
        return []
    low, longest = min(tally.lengths), max(tally.lengths)
    high = tally.length(0.99) or longest
    width = (high - low) // MOST_COLUMNS + 1
    counts = dict.fromkeys(range(low, high + 1, width), 0)
    last = max(counts)
    for rounds, count in tally.lengths.items():
        counts[min(last, rounds - (rounds - low) % width)] += count

    def label(first: int) -> str:
        if first == last and longest >= last + width:
            return f"{first}+"
        return f"{first}" if width == 1 else f"{first}–{first + width - 1}"

    tallest = max(counts.values())
    return [Column(label(first), count / tally.runs, count / tallest) for first, count in counts.items()]


class Curve(NamedTuple):
    """A meter by round, in a box of 100 by 100."""

    first: Meter
    last: Meter
    top: int
    bottom: int
    line: str
    area: str
    limit: str  # the height of the meter's maximum


def curve(by_round: Mapping[int, Meter], rounds: int) -> Curve:
    meters = list(by_round.values())
    top = max(1, *(max(meter.value, meter.maximum) for meter in meters))
    bottom = min(0, *(meter.value for meter in meters))

    def height(value: int) -> str:
        return f"{100 * (top - value) / (top - bottom):.3g}"

    across = [f"{100 * number / max(1, rounds):.3g}" for number in by_round]
    points = [f"{x},{height(meter.value)}" for x, meter in zip(across, meters, strict=True)]
    line = " ".join(points if len(points) > 1 else points * 2)  # a lone point is doubled, to draw a dot
    area = f"{across[0]},{height(0)} {line} {across[-1]},{height(0)}"
    return Curve(meters[0], meters[-1], top, bottom, line, area, height(meters[-1].maximum))


class Verdict(NamedTuple):
    bad: bool
    chance: float  # of luck at least so bad, or so good

    @property
    def notable(self) -> bool:
        return self.chance < NOTABLE

    @property
    def unusual(self) -> bool:
        return self.chance < UNUSUAL


class Story(NamedTuple):
    name: str
    curves: list[Curve]
    rows: list[tuple[int, list[int | str]]]  # the curves as a table
    luck: Luck
    verdict: Verdict | None

    @property
    def hit_share(self) -> float:
        return self.luck.hits_of_those / len(self.luck.chances)

    @property
    def expected_share(self) -> float:
        return self.luck.expected / len(self.luck.chances)

    @property
    def unjudged(self) -> int:
        return self.luck.attacks - len(self.luck.chances)


def story(course: Course, rounds: int) -> Story:
    series = list(course.meters.values())
    numbers = sorted({number for by_round in series for number in by_round})
    rows = [
        (number, [each[number].value if number in each else "–" for each in series]) for number in numbers
    ]
    few, many = course.luck.tails()
    verdict = Verdict(few < many, min(few, many)) if course.luck.chances else None
    return Story(course.name, [curve(each, rounds) for each in series], rows, course.luck, verdict)

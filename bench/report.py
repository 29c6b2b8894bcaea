"""Measures, and how they are printed."""

import os
import platform
import re
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    result: str
    target: str = ""
    holds: bool | None = None


def at_most(measure: str, value: float, limit: float, unit: str, note: str = "") -> Row:
    result = f"{figure(value)} {unit}" + (f" ({note})" if note else "")
    return Row(measure, result, f"{limit:g} {unit}", value <= limit)


def figure(value: float) -> str:
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def ms(seconds: float) -> str:
    return f"{figure(seconds * 1000)} ms"


def timed(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


def growth(measure: str, tenfold: Callable[[], object], plain: Callable[[], object]) -> Row:
    """Checks for linear growth: ten times the work may take 15 times as long. Quadratic would take 100."""
    long, short = map(median, zip(*((timed(tenfold), timed(plain)) for _ in range(3)), strict=True))
    return at_most(measure, long / short, 15, "×", ms(long))


def heading(database: str) -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, {database}. "
        f"Load average at the start: {os.getloadavg()[0]:.1f}.\n\n"
        "| Part | Measure | Result | Target | Holds |\n|---|---|---|---|---|"
    )


def line(part: str, row: Row) -> str:
    verdict = {True: "yes", False: "**no**", None: ""}[row.holds]
    return f"| {part} | {row.measure} | {row.result} | {row.target} | {verdict} |"

"""What a sheet holds and derives, for each ruleset. No Django."""

from characters.sheets.base import Sheet
from characters.sheets.fallathan import FallathanSheet
from characters.sheets.segments import SegmentsSheet

SHEETS: dict[str, type[Sheet]] = {"segments": SegmentsSheet, "fallathan": FallathanSheet}

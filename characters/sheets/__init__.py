"""Each ruleset's character sheet and the figures that follow from it. No Django."""

from characters.sheets.base import Sheet
from characters.sheets.fallathan import FallathanSheet
from characters.sheets.segments import SegmentsSheet

SHEETS: dict[str, type[Sheet]] = {"segments": SegmentsSheet, "fallathan": FallathanSheet}

"""Sheets in, from posts and spreadsheets, and rosters out. Only `services` uses Django."""

from characters.importing.exporting import CONTENT_TYPES, write
from characters.importing.reading import MAX_BYTES, Entry, Reading, defaulted
from characters.importing.sources import read

__all__ = ["CONTENT_TYPES", "MAX_BYTES", "Entry", "Reading", "defaulted", "read", "write"]

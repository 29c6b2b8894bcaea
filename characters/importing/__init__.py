"""Reads sheets from posts and spreadsheets, and writes rosters. Only `services` and `cards` need Django."""

from characters.importing.entries import Entry, defaulted
from characters.importing.exporting import write
from characters.importing.reading import MAX_BYTES, Reading
from characters.importing.sources import read
from core.spreadsheets import CONTENT_TYPES

__all__ = ["CONTENT_TYPES", "MAX_BYTES", "Entry", "Reading", "defaulted", "read", "write"]

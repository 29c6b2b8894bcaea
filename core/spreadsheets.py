"""Cells that a spreadsheet shows as they are, and never runs as a formula."""

import unicodedata
from typing import TypeVar

T = TypeVar("T")
_FORMULA_SIGNS = ("=", "+", "-", "@")


def safe_cell(value: T) -> T | str:
    """Text that could start a formula gets an apostrophe in front. Numbers stay numbers."""
    if not isinstance(value, str):
        return value
    # Some spreadsheets skip leading blanks, and some read a full-width sign as the plain one.
    start = unicodedata.normalize("NFKC", value).lstrip()
    return f"'{value}" if start.startswith(_FORMULA_SIGNS) or value.startswith(("\t", "\r", "\n")) else value

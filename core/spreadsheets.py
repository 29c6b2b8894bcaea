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
    # Text that looks guarded already is guarded again, so that `typed_cell` can tell the two apart.
    start = unicodedata.normalize("NFKC", value.lstrip("'")).lstrip()
    return f"'{value}" if start.startswith(_FORMULA_SIGNS) or value.startswith(("\t", "\r", "\n")) else value


def typed_cell(cell: str) -> str:
    """The text that `safe_cell` was given."""
    return cell[1:] if cell.startswith("'") and safe_cell(cell[1:]) == cell else cell

"""Rows as spreadsheet files, whose text shows as it is and never runs as a formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest

Cell = str | int
Rows = Iterable[Sequence[Cell]]  # the first is the header

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_DECIMAL_COMMA = ("hu", "pl")  # so their spreadsheets part cells at semicolons
_FORMULA_SIGNS = ("=", "+", "-", "@")
_PIECE = re.compile(r"(^|[,;])([^,;]*)")  # what a spreadsheet might take for a cell, and the mark before it
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WIDEST_COLUMN = 40


def spreadsheet_bytes(rows: Rows, format: str, language: str) -> bytes:
    """`format` is a key of `CONTENT_TYPES`."""
    if format == "csv":
        return csv_bytes(rows, language)
    return _delimited(rows, "\t") if format == "tsv" else xlsx_bytes(rows)


def csv_bytes(rows: Rows, language: str) -> bytes:
    """A file that a spreadsheet set to `language` splits into columns, and that is harmless in any other."""
    delimiter, foreign = (";", ",") if language in _DECIMAL_COMMA else (",", ";")
    return _delimited(rows, delimiter, foreign)


def xlsx_bytes(rows: Rows) -> bytes:
    """A workbook of one sheet, whose header and first column stay in sight."""
    from openpyxl import Workbook  # slow to load
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def stored(cell: Cell) -> object:
        if not isinstance(cell, str):
            return cell
        text = safe_cell(_NOT_IN_XML.sub("", cell))
        if not text.startswith("#"):
            return text or None
        typed = WriteOnlyCell(sheet, text)
        typed.data_type = "s"  # or "#N/A" would be stored as that error
        return typed

    rows = list(rows)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Roundpost")
    sheet.freeze_panes = "B2"
    for number, column in enumerate(zip_longest(*rows, fillvalue=""), 1):
        longest = max(len(str(cell)) for cell in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(_WIDEST_COLUMN, longest + 2)
    for row in rows:
        sheet.append([stored(cell) for cell in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def safe_cell(text: str, foreign: str = "") -> str:
    """Put an apostrophe before a possible formula, at the start and after each `foreign` delimiter."""

    def guarded(found: re.Match[str]) -> str:
        mark, piece = found.groups()
        # What looks guarded already is guarded again, so that `typed_cell` can tell the two apart.
        exposed = mark in ("", foreign) or piece.startswith("'")
        return f"{mark}'{piece}" if exposed and _could_run(piece) else found[0]

    return _PIECE.sub(guarded, text)


def typed_cell(cell: str) -> str:
    """An exported cell's text, without the apostrophes that guard it."""

    def unguarded(found: re.Match[str]) -> str:
        mark, piece = found.groups()
        return mark + piece.removeprefix("'") if _could_run(piece) else found[0]

    return _PIECE.sub(unguarded, cell) if "'" in cell else cell


def _delimited(rows: Rows, delimiter: str, foreign: str = "") -> bytes:
    text = io.StringIO()
    safe = ([safe_cell(cell, foreign) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter=delimiter).writerows(safe)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _could_run(text: str) -> bool:
    # Some spreadsheets skip leading blanks, and some read a full-width sign as the plain one.
    text = unicodedata.normalize("NFKC", text.lstrip("'"))
    return text.lstrip().startswith(_FORMULA_SIGNS) or text.startswith(("\t", "\r", "\n"))

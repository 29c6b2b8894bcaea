"""Turns a saved file into text, or into rows of cells."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from characters.importing.reading import MAX_BYTES, MAX_ROWS, too_large, too_many
from core.errors import Refusal
from core.messages import gettext_lazy as _

MAX_COLUMNS = 256
MAX_CELLS = 3_000_000  # a workbook's empty cells take no room in the file, but each takes time
SPARE_ROWS = 100  # titles and headers
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
CODE_PAGES = ("windows-1250", "iso-8859-2", "windows-1252", "cp852", "mac-latin2")
NATIVE = frozenset("áéíóöőúüűąćęłńśźżÁÉÍÓÖŐÚÜŰĄĆĘŁŃŚŹŻ–—„”“’•…\xa0")
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+[0-9]+)"(?![^<>]*t="str")[^<>]*><f\b[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


class Row(NamedTuple):
    number: int
    cells: list[str]


def _unreadable() -> Refusal:
    return Refusal(_("This file is damaged or of another kind. Save it as XLSX, CSV or plain text."))


def decode(data: bytes) -> tuple[str, str | None]:
    """The text, and its encoding if that is a guess."""
    marked = next((encoding for mark, encoding in MARKS.items() if data.startswith(mark)), None)
    if not marked and data[:2000].count(0) > len(data[:2000]) / 4:
        marked = "utf-16-be" if data[:2000:2].count(0) > data[1:2000:2].count(0) else "utf-16-le"
    guess = None
    try:
        text = data.decode(marked or "utf-8")
    except UnicodeDecodeError:
        if marked or b"\0" in data or data.startswith(b"%PDF"):
            raise _unreadable() from None
        guess = _code_page(data)
        # Line by line, as a file that two programs have written may be partly in UTF-8.
        text = "".join(_line(line, guess) for line in data.splitlines(keepends=True))
    text = text.rstrip("\0\x1a")
    if "\0" in text:
        raise _unreadable()
    return text, guess


def _line(line: bytes, code_page: str) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode(code_page, "replace")


def _code_page(data: bytes) -> str:
    """Guess the encoding: the one that gives most Hungarian and Polish letters, or else by statistics."""
    strange = re.sub(rb"[\x00-\x7f]+", b"", data)[:20_000]

    def score(page: str) -> int:
        return sum(2 if c in NATIVE else 1 if c.isalpha() else -2 for c in strange.decode(page, "replace"))

    if len(strange) < len(data[:20_000]) / 3 and not re.search(rb"[\xc0-\xff]{5}", data):
        return max(CODE_PAGES, key=score)
    from charset_normalizer import from_bytes  # slow to load, and seldom needed

    best = from_bytes(data[:100_000]).best()
    return best.encoding if best else max(CODE_PAGES, key=score)


def filled(rows: Iterable[Row]) -> list[Row]:
    """The rows that hold anything, within the limits."""
    kept = []
    for row in rows:
        if "".join(row.cells).strip():
            if "".join(row.cells[MAX_COLUMNS:]).strip():
                raise Refusal(_("This has more than {limit} columns.", limit=MAX_COLUMNS))
            kept.append(Row(row.number, row.cells[:MAX_COLUMNS]))
            if len(kept) > MAX_ROWS + SPARE_ROWS:
                raise too_many()
    return kept


def delimited(text: str, delimiter: str) -> list[Row]:
    number = 0

    def rows(text: str, quotes: bool) -> Iterator[Row]:
        nonlocal number
        number = 0
        lines = io.StringIO(text, newline="")
        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
        for cells in csv.reader(
            lines, delimiter=delimiter, skipinitialspace=True, strict=True, quoting=quoting
        ):
            number += 1
            if cells:
                yield Row(number, cells)

    padded = re.sub(rf'" +(?=[{delimiter}\r\n]|$)', '"', text)
    # What is copied from a spreadsheet or a forum's table quotes nothing.
    for attempt, quotes in ((text, True), (padded, True), (text, False))[: 3 if delimiter in "\t|" else 2]:
        try:
            return filled(rows(attempt, quotes))
        except csv.Error:
            continue
    raise Refusal(_("Row {row}: a quotation mark is out of place, or a cell is too long.", row=number + 1))


def worksheets(data: bytes) -> dict[str, list[Row]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than the size that a member declares.
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise too_large()
            for name in archive.namelist():
                if name.startswith("xl/worksheets/") and (found := _UNCALCULATED.search(archive.read(name))):
                    why = _(
                        "The formula in {cell} has no result. Open the file and save it again.",
                        cell=found[1].decode(),
                    )
                    raise Refusal(why)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which we do not read
            return _cells(data)
    except Refusal:
        raise
    except Exception:  # zipfile and openpyxl raise all sorts for a damaged file
        raise _unreadable() from None


def _cells(data: bytes) -> dict[str, list[Row]]:
    from openpyxl import load_workbook  # slow to load

    budget = MAX_CELLS

    def rows(values: Iterable[tuple[object, ...]]) -> Iterator[Row]:
        nonlocal budget
        for number, row in enumerate(values, 1):
            budget -= len(row) + 1
            if budget < 0:
                raise too_large()
            if row:
                yield Row(number, [_text(value) for value in row])

    sheets = {}
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs declare a wrong size
            kept = filled(rows(sheet.iter_rows(values_only=True)))
            width = max((len(row.cells) for row in kept), default=0)
            sheets[sheet.title] = [Row(number, cells + [""] * (width - len(cells))) for number, cells in kept]
    return sheets


def _text(value: object) -> str:
    if isinstance(value, float):
        # Never with three decimals, which would pass for thousands.
        return re.sub(r"\.\d{3}$", r"\g<0>0", f"{value:.12g}")
    return "" if value is None else str(value)

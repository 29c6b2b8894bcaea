"""Rosters: a header that names the fields, and a row for each character."""

import csv
import re
from itertools import islice, pairwise, zip_longest

from characters.importing.doubts import Spot, excerpt
from characters.importing.files import SPARE_ROWS, Row
from characters.importing.lexicon import Lexicon, Slot
from characters.importing.reading import Collector
from characters.importing.words import fold, folded
from core.errors import Refusal
from core.messages import Message, verbatim
from core.messages import gettext_lazy as _
from core.spreadsheets import typed_cell

DELIMITERS = "\t;,|"
TOTALS = folded("total", "totals", "sum", "összesen", "összeg", "razem", "suma")
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LABELLED = re.compile(r":\s*\S")
_RULE = re.compile(r"[-=:+\s]*")


def _slot(lexicon: Lexicon, cell: str) -> Slot | None:
    return lexicon.labels.get(cell) or lexicon.labels.get(_REMARK.sub("", cell[:200]))


def _is_name(lexicon: Lexicon, cell: str) -> bool:
    return _slot(lexicon, cell) is lexicon.name


def _header_score(lexicon: Lexicon, cells: list[str]) -> int:
    """How many fields these cells name, if they make a header."""
    cells = [cell for cell in cells if cell.strip()]
    if not cells or _LABELLED.search(cells[0]):
        return 0
    slots = [None if _LABELLED.search(cell) else _slot(lexicon, cell) for cell in cells]
    known = {slot.path for slot in slots if slot}
    in_pairs = len(slots) % 2 == 0 and all(slots[::2]) and not any(slots[1::2])  # label, value, label, value
    return len(known) if len(known) >= (2 if ("name",) in known else 3) and not in_pairs else 0


def delimiter_of(text: str, lexicon: Lexicon) -> str | None:
    """The character between the cells, or None if the text is no table."""
    lines = [found[0][:20_000] for found in islice(re.finditer(r"[^\s,;][^\r\n]*", text), SPARE_ROWS)]
    scores = {}
    for delimiter in DELIMITERS:
        rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]
        # A sentence may list a few fields too, but no row of the same length follows it.
        headers = (
            cells
            for cells, below in pairwise([*rows, []])
            if len(cells) == len(below) or any(_is_name(lexicon, cell) for cell in cells)
        )
        scores[delimiter] = max((_header_score(lexicon, cells) for cells in headers), default=0)
        if not scores[delimiter] and _on_its_side(lexicon, rows):
            scores[delimiter] = 1
    best = max(scores, key=scores.__getitem__)
    if scores[best]:
        return best
    only_names = lines and _is_name(lexicon, lines[0])
    return "\t" if only_names and not any(lexicon.labels.at(line) for line in lines[1:]) else None


def _on_its_side(lexicon: Lexicon, rows: list[list[str]]) -> bool:
    """Whether the labels run down the first column, with a column for each character."""
    labelled = [(slot.path, cells) for cells in rows if len(cells) > 1 and (slot := _slot(lexicon, cells[0]))]
    paths = [path for path, _cells in labelled]
    two_to_a_row = [cells for _path, cells in labelled if cells[3:] and _slot(lexicon, cells[2])]
    more_labels = len(two_to_a_row) * 2 > len(paths) or any(row[1].strip().isdigit() for row in two_to_a_row)
    return ("name",) in paths and len(set(paths)) == len(paths) > max(1, len(rows) / 2) and not more_labels


def is_one_sheet(rows: list[Row], lexicon: Lexicon) -> bool:
    """Whether these rows are a post that lays out its figures in a table, rather than a roster."""
    filled = [[cell for cell in row.cells if cell.strip()] for row in rows[:SPARE_ROWS]]
    headers = [cells for cells in filled if _header_score(lexicon, cells)]
    if not headers:
        return max(map(len, filled), default=0) == 2
    slots = [_slot(lexicon, cell) for cell in headers[0]]
    return headers[0] is not filled[0] and all(slots) and lexicon.name not in slots


def read_table(rows: list[Row], into: Collector, title: str = "") -> bool:
    """Collect the characters in these rows. False if they have no header."""
    lexicon = into.lexicon
    scores = [_header_score(lexicon, row.cells) for row in rows[:SPARE_ROWS]]
    if any(scores):
        # The first that is nearly as good as the best: a title may name a field or two.
        top = next(index for index, score in enumerate(scores) if score * 2 > max(scores))
        _Table(into, rows[top], title).read(rows[:top], rows[top + 1 :])
    elif _on_its_side(lexicon, [row.cells for row in rows[:SPARE_ROWS]]):
        columns = zip_longest(*(row.cells for row in rows), fillvalue="")
        header, *body = (Row(number, list(cells)) for number, cells in enumerate(columns, 1))
        _Table(into, header, title, [row.number for row in rows]).read([], [r for r in body if any(r.cells)])
    elif rows and len(rows[0].cells) == 1 and _is_name(lexicon, rows[0].cells[0]):
        _Table(into, rows[0], title).read([], rows[1:])
    else:
        return False
    return True


def _letters(column: int) -> str:
    rest, last = divmod(column - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("A") + last)


class _Table:
    def __init__(self, into: Collector, header: Row, title: str, turned: list[int] | None = None) -> None:
        """`turned` has the file's row for each of our columns, if the table lay on its side."""
        self.into, self.title, self.turned = into, title, turned
        self.number = into.tables = into.tables + 1
        self._set_header(header)

    def _set_header(self, header: Row) -> None:
        self.header = header
        self.headings = [excerpt(cell) for cell in header.cells]
        self.slots = [_slot(self.into.lexicon, cell) for cell in header.cells]
        self.unknown: set[int] = set()
        names = [index for index, slot in enumerate(self.slots) if slot is self.into.lexicon.name]
        if not names:
            why = _("The header has no column for the name.")
            raise Refusal(verbatim("{place}: {why}", place=self._place(header.number), why=why))
        self.name_at = names[0]

    def _place(self, row: int, index: int | None = None) -> Message:
        if index is None and not self.turned:
            place = _("Row {row}", row=row)
        else:
            index = self.name_at if index is None else index
            row, column = (self.turned[index], row) if self.turned else (row, index + 1)
            place = _("Row {row}, column {column}", row=row, column=_letters(column))
            if heading := "".join(self.headings[index : index + 1]):
                place = verbatim("{place} ({heading})", place=place, heading=heading)
        return verbatim("{title} · {place}", title=self.title, place=place) if self.title else place

    def _spot(self, row: Row, index: int | None = None) -> Spot:
        at = (self.number, row.number, -1 if index is None else index)
        text = "" if index is None else "".join(row.cells[index : index + 1])
        return Spot(self.into.doubts, at, self._place(row.number, index), text, in_table=True)

    def read(self, above: list[Row], body: list[Row]) -> None:
        for row in above:
            self._ignore(row)
        for row in body:
            said = [cell for cell in row.cells if cell.strip()]
            if _RULE.fullmatch("".join(said)) and len(said) > 1:
                continue
            if self._is_header(row):
                self._set_header(row)
            elif self._is_remark(row, said, row is body[-1]):
                self._ignore(row)
            else:
                self._read_row(row)

    def _ignore(self, row: Row) -> None:
        self._spot(row).ignore(" ".join(row.cells))

    def _is_header(self, row: Row) -> bool:
        """Whether this row is the header of a second roster, below the first."""
        lexicon = self.into.lexicon
        if not any(map(lexicon.labels.get, row.cells[:3])):
            return False
        return _header_score(lexicon, row.cells) * 2 > sum(bool(cell.strip()) for cell in row.cells)

    def _is_remark(self, row: Row, said: list[str], last: bool) -> bool:
        """Whether this row is a subheading, a footnote or a total."""
        fields = sum(map(bool, self.slots))
        first = said[0].strip() if said else ""
        if len(said) == 1 and row.cells.index(said[0]) <= self.name_at:
            return fields > 3 or len(row.cells) < fields
        if first.startswith(("# ", "//")) and len(row.cells) < fields:
            return True
        return last and fold(first) in TOTALS and not any(cell.strip()[:1].isalpha() for cell in said[1:])

    def _read_row(self, row: Row) -> None:
        into = self.into
        if any(cell.strip() for cell in row.cells[len(self.slots) :]):
            extra = next(n for n, cell in enumerate(row.cells) if n >= len(self.slots) and cell.strip())
            why = _("This row has more cells than the header. Does a value need quotation marks?")
            spot = self._spot(row, extra)
            spot.text = " | ".join(row.cells)
            if spot.unread(why, {"read": _("read it all the same")}, "cells").chosen != "read":
                return
        into.begin(self._spot(row), self._spot(row, self.name_at))
        for index, cell in enumerate(row.cells[: len(self.slots)]):
            if not cell.strip():
                continue
            if slot := self.slots[index]:
                into.give(slot, typed_cell(cell.strip()), self._spot(row, index))
            elif index not in self.unknown:
                self.unknown.add(index)
                self._spot(self.header, index).note(_("This column is ignored."))
        if any(self.slots[len(row.cells) :]):
            self._spot(row).note(_("This row has fewer cells than the header."))

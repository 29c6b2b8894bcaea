"""A roster as a spreadsheet, in the language being spoken, that reads back unchanged."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from characters.importing.lexicon import Lexicon, Slot
from characters.importing.rows import quoted
from core.shapes import worded
from core.spreadsheets import safe_cell
from rules.engine.sheet import House, Sheet

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
Cell = str | int


def write(roster: Iterable[tuple[str, bool, Sheet]], shape: type[Sheet], house: House, format: str) -> bytes:
    """`roster` has each character's name, whether they are an NPC, and their sheet."""
    columns = list(_columns(Lexicon.of(shape, house)))
    rows: list[list[Cell]] = [[str(slot.label) for slot in columns]]
    for name, npc, sheet in roster:
        data = {"name": name, "npc": npc, **sheet.dump()}
        rows.append([_safe(_cell(slot, data)) for slot in columns])
    if format == "xlsx":
        return _workbook(rows)
    text = io.StringIO()
    csv.writer(text, delimiter="\t" if format == "tsv" else ",").writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _columns(lexicon: Lexicon) -> Iterator[Slot]:
    for slot in lexicon.slots:
        yield slot
        if slot.inner and not slot.several:
            yield from slot.inner.slots


def _safe(cell: Cell) -> Cell:
    return safe_cell(cell) if isinstance(cell, str) else cell


def _cell(slot: Slot, data: Any) -> Cell:
    for key in slot.path:
        if data is None:
            return ""
        data = data[key]
    if slot.inner and not slot.several:
        return str(worded(data is not None))
    if slot.inner and data:
        return "; ".join(_row(slot.inner, row) for row in data)
    return data if slot.is_text or type(data) is int else str(worded(data, slot.ask))


def _row(inner: Lexicon, row: dict[str, Any]) -> str:
    said = ((slot, row[slot.key]) for slot in inner.slots)
    return ", ".join(
        f"{slot.ask.label}: {quoted(str(worded(value, slot.ask)))}"
        for slot, value in said
        if value != slot.default or (slot.options and value)
    )


def _workbook(rows: list[list[Cell]]) -> bytes:
    from openpyxl import Workbook  # slow to load
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Roundpost")
    sheet.freeze_panes = "B2"
    for number, column in enumerate(zip(*rows, strict=True), 1):
        sheet.column_dimensions[get_column_letter(number)].width = min(
            40, max(len(str(c)) for c in column) + 2
        )
    for row in rows:
        sheet.append([None if cell == "" else cell for cell in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()

"""Telling what kind of thing was given, by its content and never by its name."""

import re
import unicodedata

from characters.importing import files
from characters.importing.markup import BREAK, unmarked, visible
from characters.importing.posts import read_posts
from characters.importing.reading import MAX_BYTES, Collector, Reading, too_large
from characters.importing.spreadsheets import delimiter_of, read_table
from core.messages import gettext_lazy as _
from rules.engine.sheet import House, Sheet


def read(source: bytes | str, shape: type[Sheet], house: House, *, nameless: bool = False) -> Reading:
    """The sheets in a file or in pasted text, or a refusal that names each place at fault.

    Limits and the rules between fields are left to `Entry.sheet`, as they depend on what is stored.
    """
    if len(source if isinstance(source, bytes) else source.encode(errors="replace")) > MAX_BYTES:
        raise too_large()
    into = Collector(shape, house)
    if isinstance(source, str):
        _read_text(source, into)
    elif source.startswith(b"PK\x03\x04"):
        _read_workbook(source, into)
    else:
        text, guess = files.decode(source)
        if guess:
            into.warn(_("The file is read as {encoding}. Check the accents in the names.", encoding=guess))
        _read_text(text, into)
    return into.finish(nameless)


def _read_text(text: str, into: Collector) -> None:
    text = unicodedata.normalize("NFC", re.sub("\r{1,2}\n|[\r\x85\u2028\u2029]", "\n", text))
    if (damage := text.find("\ufffd")) >= 0:
        place = _("Line {line}", line=text.count("\n", 0, damage) + 1)
        into.warn(_("A letter was lost when this text was saved. Check the names."), place)
    cells = visible(text)
    if not (delimiter := delimiter_of(cells, into.lexicon)):
        text = unmarked(text)
        cells = text.replace(f"{BREAK}\n", "\n").replace(BREAK, "\n")
        delimiter = delimiter_of(cells, into.lexicon)
    if not (delimiter and read_table(files.delimited(cells, delimiter), into)):
        read_posts(text, into)


def _read_workbook(data: bytes, into: Collector) -> None:
    sheets = {title: rows for title, rows in files.worksheets(data).items() if rows}
    for title, rows in sheets.items():
        rows = [files.Row(number, [visible(cell) for cell in cells]) for number, cells in rows]
        if read_table(rows, into, title if len(sheets) > 1 else ""):
            continue
        if len(sheets) == 1:  # a post, or a CSV file, that was pasted into the cells
            _read_text("\n".join("\t".join(row.cells).strip() for row in rows), into)
        else:
            into.warn(_("This worksheet has no header, and is ignored."), title)

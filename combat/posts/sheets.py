"""A character sheet as a post, in lines that the paste importer reads back."""

from collections.abc import Iterator

from characters.sheets.base import Derives, Sheet
from combat.posts.document import Block, Document, Strong
from combat.posts.phrases import bullet, labelled
from core.messages import Message, Name, joined, verbatim
from core.messages import gettext_lazy as _
from core.shapes import Ask, Shape, asked, worded


def sheet_post(name: str, sheet: Sheet, house: object) -> Document:
    lines: list[object] = [labelled(_("Name"), Name(name))]
    lists = []
    derived = [labelled(*figure) for figure in sheet.derived(house)]
    for ask, value in _fields(sheet):
        if rows := _rows(value):
            title = Strong(verbatim("{label}:", label=ask.label))
            lists.append(Block([title, *(bullet(_row(row)) for row in rows)]))
        else:
            lines.append(labelled(ask.label, worded(value, ask)))
        if isinstance(value, Derives):
            figures = (verbatim("{label} {value}", label=label, value=n) for label, n in value.derived(house))
            derived.append(verbatim("{label} – {figures}", label=ask.label, figures=joined(figures)))
    return Document([Block(lines), *lists, Block(derived, "small", _("Derived figures"))])


def _fields(shape: Shape) -> Iterator[tuple[Ask, object]]:
    """All but those that are empty and would be anyway."""
    for name, ask in asked(type(shape)).items():
        value, default = getattr(shape, name), type(shape).model_fields[name].get_default()
        if value not in (None, "", ()) or value != default:
            yield ask, value


def _rows(value: object) -> list[Shape]:
    return [row for row in (value if isinstance(value, tuple) else (value,)) if isinstance(row, Shape)]


def _row(row: Shape) -> Message:
    return joined(labelled(ask.label, worded(value, ask)) for ask, value in _fields(row))

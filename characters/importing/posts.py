"""Sheets as people post them: a label and a value, once or several times to a line."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from characters.importing.lexicon import WORD, Slot, fold, folded
from characters.importing.markup import BREAK
from characters.importing.reading import Collector
from characters.importing.values import is_labelled, row_of, value_of
from core.errors import Refusal
from core.messages import Message, verbatim
from core.messages import gettext_lazy as _

MAX_LINES = 250_000  # 5000 sheets of 50 lines
MAX_LINE = 2000  # anything longer is a story
MAX_PAIRS = 50  # on one line
# These head a name on some sheets, and a description on those that have given the name already.
VAGUE = folded("character", "karakter", "postać")
DERIVED = tuple(folded(_("Derived figures")))

_BULLET = re.compile(r"(?:[•·▪►*+–—>#|-]+|[0-9]{1,2}[.)](?= ))\s*")
_COLON = re.compile(r"[.?]?(?: ?\([^()]{0,30}\))?[)\]\"]?[ \t]*(?::+|=>?|：)[ \t]*")
_DASH = re.compile(r" ?(?:[-–—→|]>?|\.{2,}|…+|\t|[,;](?=\S))\s*")
_BETWEEN = " \t,;|/·•"


class Pair(NamedTuple):
    slot: Slot | None  # None for text that names no field
    text: str


def read_posts(text: str, into: Collector) -> None:
    reader = _Reader(into)
    lines = text.split("\n", MAX_LINES)
    if len(lines) > MAX_LINES or text.count(BREAK) > MAX_LINES:
        raise Refusal(_("This has more than {limit} rows. Split it.", limit=MAX_LINES))
    for number, line in enumerate(lines, 1):
        for piece in [piece for piece in line.split(BREAK) if piece.strip()] or [""]:
            reader.take(piece.strip(), _("Line {line}", line=number))


def _fits(slot: Slot, text: str) -> bool:
    if len(text) > 60 and not (slot.several or slot.inner or slot.is_text):
        return False
    try:
        value_of(slot, text, [])
    except Refusal:
        return False
    return True


def _likely(slot: Slot, said: str, dashed: bool) -> bool:
    """Whether this follows a label that has no colon, or is the rest of a sentence that begins like one."""
    short = ":" not in said and len(said.split()) <= 4
    if slot.is_text or slot.ask.pick or (slot.inner and slot.several):
        return not said or (dashed and ":" not in said) or (short and slot.is_text)
    begins_well = said[:1].isdigit() or bool(slot.choices.at(said))
    return _fits(slot, said) or short + dashed + begins_well >= 2


def _as_row(slot: Slot, text: str, guesses: list[Message]) -> Any:
    assert slot.inner
    row = row_of(slot.inner, text, guesses)
    return [row] if slot.several else row


class _Reader:
    def __init__(self, into: Collector) -> None:
        self.into, self.labels = into, into.lexicon.labels
        self.waiting: Slot | None = None  # a label with nothing after it: what follows may belong to it
        self.named_plainly = False
        self.bullets_only = False  # after a gap or a first bullet, other lines are not its own

    def take(self, line: str, place: Message) -> None:
        bullet = _BULLET.match(line)
        text = line[bullet.end() :] if bullet else line
        if not WORD.search(text):
            self.bullets_only = True
        elif len(text) > MAX_LINE:
            self.into.ignore(text, place)
        elif fold(text[:80]).startswith(DERIVED):
            self.waiting = None
        elif not self._continues(text, bool(bullet), place):
            for slot, said in self._pairs(text):
                if slot:
                    self._give(slot, said, place)
                    self.waiting, self.bullets_only = None if said else slot, False
                else:
                    self.into.ignore(said, place)
                    self.bullets_only = True

    def _give(self, slot: Slot, text: str, place: Message, convert: Any = value_of) -> None:
        entries = self.into.entries
        if not entries or (slot is self.into.lexicon.name and "name" in entries[-1].given):
            self.into.begin(place)
        self.into.give(slot, text, verbatim("{place} ({label})", place=place, label=slot.label), convert)

    def _continues(self, text: str, bulleted: bool, place: Message) -> bool:
        """Take the line as the value, or a row, of the label above it."""
        slot = self.waiting
        if slot is None or (self.bullets_only and not bulleted):
            return False
        if slot.inner and is_labelled(slot.inner, text):
            if slot.several and not bulleted:
                return False
        elif ":" in text or self._has_label(text, slot):
            return False
        self._give(slot, text, place, _as_row if slot.inner and bulleted else value_of)
        self.waiting, self.bullets_only = slot if slot.inner else None, bulleted
        return True

    def _has_label(self, text: str, waiting: Slot) -> bool:
        if self.labels.get(text):  # `unarmed` is a weapon as well as a label
            return waiting.is_text or not _fits(waiting, text)
        return any(pair.slot and pair.text for pair in self._pairs(text))

    def _pairs(self, text: str) -> Iterator[Pair]:
        for _count in range(MAX_PAIRS):
            if not text:
                return
            pair, text = self._first_pair(text)
            yield pair
            text = text.lstrip(_BETWEEN)
        if text:
            yield Pair(None, text)

    def _first_pair(self, text: str) -> tuple[Pair, str]:
        """The pair that the text begins with, and the rest."""
        found = self.labels.at(text)
        if found and not (self.named_plainly and fold(text[: found[1]]) in VAGUE):
            slot, end = found
            colon = _COLON.match(text, end)
            mark = colon or _DASH.match(text, end)
            said, rest = self._split(slot, text[mark.end() if mark else end :].strip(), bool(mark))
            if colon or _likely(slot, said, bool(mark)):
                self.named_plainly |= slot is self.into.lexicon.name and fold(text[:end]) not in VAGUE
                return Pair(slot, said), rest
        # After a label that we do not know, one that we do may follow.
        colon_at = text.find(":")
        cut = self._next_label(text, colon_at + 1) if colon_at >= 0 else None
        if cut is None or len(text[colon_at:cut].split()) > 5:
            return Pair(None, text), ""
        return Pair(None, text[:cut]), text[cut:]

    def _split(self, slot: Slot, text: str, marked: bool) -> tuple[str, str]:
        """Where this field's value ends."""
        if slot.inner and is_labelled(slot.inner, text):
            return text, ""
        cut = self._next_label(text, 0, first=marked and not slot.is_text)
        said = text if cut is None else text[:cut].rstrip(_BETWEEN)
        if slot.is_text:
            cell, tab, _rest = said.partition("\t")
            return (cell, text[len(cell) :]) if tab else (said, text[cut:] if cut else "")
        if not _fits(slot, said):
            for word in islice(WORD.finditer(said), 1, 6):
                head, tail = said[: word.start()].rstrip(_BETWEEN), said[word.start() :]
                follows = self.labels.at(tail) or (":" in tail and tail[0].isalpha())
                if follows and _fits(slot, head):
                    return head, text[word.start() :]
            head, bracket, remark = said.partition(" (")
            if bracket and not slot.inner and _fits(slot, head) and not remark.lstrip("+-−")[:1].isdigit():
                return head, text[len(head) :]
        return said, "" if cut is None else text[cut:]

    def _next_label(self, text: str, start: int, first: bool = False) -> int | None:
        """Where the next label with a colon begins. Unless `first`, a word of the value comes before it."""
        if ":" in text[start:] or "=" in text[start:]:
            for word in islice(WORD.finditer(text, start), 0 if first else 1, 40):
                found = self.labels.at(text, word.start())
                if found and _COLON.match(text, found[1]):
                    return word.start()
        return None

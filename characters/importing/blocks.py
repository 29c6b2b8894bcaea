"""Runs of lines that belong to the label above them: a value, a list or a story."""

from collections.abc import Iterator
from dataclasses import dataclass

from characters.importing.armoury import family_of
from characters.importing.doubts import Doubts, Spot
from characters.importing.guessing import fits
from characters.importing.headings import heading_name, is_proper, is_section
from characters.importing.lexicon import Lexicon, Slot
from characters.importing.lines import SENTENCE_END, Line, Pair, first_pair, topic_of
from characters.importing.rows import described, is_labelled, items_of
from core.messages import gettext_lazy as _


@dataclass(eq=False)
class Said:
    """One statement of a post: a field's value, or text that names no field."""

    line: Line
    spot: Spot
    slot: Slot | None
    text: str
    one_row: bool = False
    may_head: bool = False  # whether it could be a heading


class Post:
    """What has been read of a post so far."""

    def __init__(self, lexicon: Lexicon, doubts: Doubts) -> None:
        self.lexicon, self.doubts = lexicon, doubts
        self.said: list[Said] = []
        self.seen: list[Slot] = []  # the fields of the sheet that is being read

    def spot(self, line: Line, text: str = "", label: str = "") -> Spot:
        """`text` is the rest of the line, from where the statement begins."""
        at = (*line.at, len(line.text) - len(text or line.text))
        return Spot(self.doubts, at, _("Line {line}", line=line.at[0]), line.text, label)

    def add(self, said: Said) -> None:
        self.said.append(said)
        if said.slot is self.lexicon.name or (said.may_head and is_proper(heading_name(said.text), 2)):
            self.seen = []
        elif said.slot and said.slot not in self.seen:
            self.seen.append(said.slot)

    def pair(self, line: Line | None) -> Pair:
        return first_pair(line.text, self.lexicon.labels)[0] if line else Pair(None, "")

    def fields_below(self, line: Line) -> Iterator[Slot]:
        while line.below:
            line = line.below
            if slot := self.pair(line).slot:
                yield slot
            elif line.gap:
                return


@dataclass
class Block:
    post: Post
    head: Line

    def take(self, line: Line) -> bool:
        """Read the line if it is this block's own."""
        raise NotImplementedError

    def outlasts(self, pair: Pair) -> bool:
        """Whether the block goes on after a field that it did not take."""
        return False

    def is_nested(self, line: Line) -> bool:
        return line.indent > self.head.indent or line.bullet > self.head.bullet


@dataclass
class Value(Block):
    """A label with its value on the next line."""

    label: Pair
    done: bool = False

    def take(self, line: Line) -> bool:
        slot, pair = self.label.slot, self.post.pair(line)
        assert slot
        suits = not slot.is_text and fits(slot, line.text)  # `unarmed` is a weapon as well as a label
        if self.done or ":" in line.text or (pair.slot and (pair.text or not suits)):
            return False
        if not suits and (topic_of(line.text, self.post.lexicon.labels) or is_section(line.text)):
            return False
        if line.gap and not (line.bullet or suits):
            return False
        self.post.add(Said(line, self.post.spot(line, label=self.label.label), slot, line.text))
        self.done = True
        return True


@dataclass
class List(Block):
    """Weapons, spells or equipment under a heading, with or without bullets and blank lines."""

    label: Pair
    first: Line | None = None

    def take(self, line: Line) -> bool:
        slot = self.label.slot
        assert slot
        labelled = bool(slot.inner and line.bullet and is_labelled(slot.inner, line.text))
        if not labelled and (self._is_field(line) or not self._goes_on(line)):
            return False
        head, description = described(line.text)
        names_gear = self.post.lexicon.holds_gear(slot) and family_of(head) is not None
        is_prose = len(head.partition("(")[0].split()) > 6 or bool(SENTENCE_END.search(head) and " " in head)
        is_list = not description and len(items := items_of(head[:600])) > 1 and _are_short(items)
        spot = self.post.spot(line, label=self.label.label)
        if not labelled and is_prose and not is_list and not (names_gear and line.bullet):
            self.post.add(Said(line, spot, None, line.text))
        elif slot.inner:
            one_row = labelled or not is_list or (line.bullet and not all(map(family_of, items)))
            text = line.text if labelled else line.text.rstrip(",;.")
            self.post.add(Said(line, spot, slot, text, one_row))
        else:
            self.post.add(Said(line, spot, slot, head if names_gear else line.text))
        self.first = self.first or line
        return True

    def outlasts(self, pair: Pair) -> bool:
        """`Armour: mail` may stand in the middle of the equipment."""
        lexicon = self.post.lexicon
        return self.label.slot is lexicon.extras["gear"] and pair.slot in lexicon.gear and bool(pair.text)

    def _is_field(self, line: Line) -> bool:
        slot, text, _label, marked = self.post.pair(line)
        if not slot:
            topic = topic_of(line.text, self.post.lexicon.labels)
            return not line.bullet and (bool(topic) or is_section(described(line.text)[0]))
        if marked:  # a spell may be called Speed
            return not (self.is_nested(line) and slot in self.post.seen and not fits(slot, text))
        if text:
            return not slot.is_text and fits(slot, text)
        if line.bullet or (self.label.slot and not self.label.slot.inner and self._suits(line)):
            return False
        heads_value = line.below and not slot.is_text and fits(slot, line.below.text)
        if heads_value or line.style:
            return True
        is_grade = bool(slot.options) and not self.post.lexicon.holds_gear(slot)
        return not (family_of(line.text) or (is_grade and self.label.slot and self.label.slot.inner))

    def _suits(self, line: Line) -> bool:
        assert self.label.slot
        return not self.label.slot.is_text and fits(self.label.slot, line.text)

    def _goes_on(self, line: Line) -> bool:
        first = self.first
        if line.bullet:
            return True
        if self._heads_a_sheet(line):
            return False
        if first is None:
            return True
        if first.bullet:
            return line.indent > first.indent and not line.gap
        return not line.gap or first.gap or bool(line.style and line.style == first.style)

    def _heads_a_sheet(self, line: Line) -> bool:
        name = heading_name(line.text)
        if not name or family_of(name) or not line.below:
            return False
        if line.style and self.first and line.style != self.first.style:
            return True
        below = self.post.pair(line.below).slot
        again = below in self.post.seen and not (below and below.several)
        return bool(below) and (again or (line.gap and not line.below.gap and is_proper(name, 2)))


def _are_short(items: list[str]) -> bool:
    return all(len(item.partition("(")[0].split()) <= 4 for item in items)


@dataclass
class Story(Block):
    """Prose. It ends at the first line that is plainly a field."""

    about_others: bool = False

    def take(self, line: Line) -> bool:
        pair = self.post.pair(line)
        if (self.about_others and (self.is_nested(line) or self._names_them(line, pair))) or (
            pair.slot and self._is_prose(line, pair)
        ):
            self.post.add(Said(line, self.post.spot(line), None, line.text))
        else:
            return False
        return True

    def outlasts(self, pair: Pair) -> bool:
        return pair.slot is None

    def _names_them(self, line: Line, pair: Pair) -> bool:
        if line.paragraph != self.head.paragraph:
            return False
        return pair.slot is self.post.lexicon.name or pair.slot in self.post.seen

    def _is_prose(self, line: Line, pair: Pair) -> bool:
        slot, text = pair.slot, pair.text
        assert slot
        if not text or not (slot.is_text or slot.inner or not fits(slot, text)):
            return False
        if not pair.marked or (line.text[0].islower() and not self.head.text[0].islower()):
            return True
        if slot.several or self.post.lexicon.holds_gear(slot):
            return not _are_short(items_of(text[:600]))
        return len(text.split()) > 8 or bool(SENTENCE_END.search(text))

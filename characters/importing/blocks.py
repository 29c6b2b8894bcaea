"""Runs of lines that belong to the label above them: a value, a list or a story."""

from collections.abc import Iterator
from dataclasses import dataclass

from characters.importing.armoury import family_of
from characters.importing.doubts import LEAVE_OUT, Doubts, Spot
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
        spot = self.post.spot(line, label=self.label.label)
        self.post.add(Said(line, spot, slot, line.text, True) if labelled else self._item(slot, line, spot))
        self.first = self.first or line
        return True

    def _item(self, slot: Slot, line: Line, spot: Spot) -> Said:
        """A line of the list: one thing, several, or a description of the thing above."""
        head, description = described(line.text)
        items = items_of(head[:400])
        is_gear = self.post.lexicon.holds_gear(slot) and family_of(head) is not None
        is_sentence = bool(SENTENCE_END.search(head) and " " in head)
        if (
            self._describes(line)
            or (not is_gear and is_sentence)
            or not (_are_short(items, 6) or line.bullet)
        ):
            return Said(line, spot, None, line.text)
        if (named := self.post.pair(line).slot) and named.is_mount and fits(named, line.text):
            return Said(line, spot, named, line.text)
        if not slot.inner:
            return Said(line, spot, slot, head if is_gear else line.text)
        several = not description and _are_short(items) and (not line.bullet or all(map(family_of, items)))
        return Said(line, spot, slot, line.text.rstrip(",;."), one_row=not several)

    def _describes(self, line: Line) -> bool:
        first = self.first
        return bool(first and not line.bullet and (first.bullet or (first.style and not line.style)))

    def outlasts(self, pair: Pair) -> bool:
        """`Armour: mail` may stand in the middle of the equipment."""
        lexicon = self.post.lexicon
        return self.label.slot is lexicon.extras["gear"] and pair.slot in lexicon.gear and bool(pair.text)

    def _is_field(self, line: Line) -> bool:
        slot, text, _label, marked = self.post.pair(line)
        if not slot:
            topic = topic_of(line.text, self.post.lexicon.labels)
            return not line.bullet and (bool(topic) or self._has_other_label(line.text))
        if marked:  # a spell may be called Speed
            return not (line.is_nested_in(self.head) and slot in self.post.seen and not fits(slot, text))
        if text:
            return not slot.is_text and fits(slot, text)
        if line.bullet or (self.label.slot and not self.label.slot.inner and self._suits(line)):
            return False
        heads_value = line.below and not slot.is_text and fits(slot, line.below.text)
        as_item = self.first is None or (self.first.style == line.style and not line.gap)
        if heads_value or (line.style and not (as_item and family_of(line.text))):
            return True
        if slot.is_mount:  # a horse among the equipment
            return line.gap or self.label.slot is not self.post.lexicon.extras["gear"]
        is_grade = bool(slot.options) and not self.post.lexicon.holds_gear(slot)
        return not (family_of(line.text) or (is_grade and self.label.slot and self.label.slot.inner))

    def _has_other_label(self, text: str) -> bool:
        label, colon, said = text.partition(":")
        if is_section(described(text)[0]) or (colon and not said.strip() and not family_of(label)):
            return True
        assert self.label.slot
        return bool(colon) and not self.label.slot.lists_any_name and not family_of(text)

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


def _are_short(items: list[str], words: int = 4) -> bool:
    return all(len(item.partition("(")[0].split()) <= words for item in items)


@dataclass
class Story(Block):
    """Prose. It ends at the first line that is plainly a field."""

    about_others: bool = False
    named: bool = False  # whether it has given somebody else's name

    def take(self, line: Line) -> bool:
        pair = self.post.pair(line)
        theirs = self.about_others and (line.is_nested_in(self.head) or self._names_them(line, pair))
        if theirs or (pair.slot and self._is_prose(line, pair)):
            self.named |= theirs and pair.slot is self.post.lexicon.name
            self.post.add(Said(line, self.post.spot(line), None, line.text))
            return True
        return self.named and line.paragraph == self.head.paragraph and self._is_theirs(line, pair)

    def _is_theirs(self, line: Line, pair: Pair) -> bool:
        """Ask whether a field under a pet's name is the pet's, and so to be left out."""
        if not pair.slot:
            return False
        spot = self.post.spot(line)
        self.post.add(Said(line, spot, None, ""))  # puts the question beside this sheet
        guess = LEAVE_OUT if self.head.gap else "own"
        return spot.guess(line.text, {"own": pair.slot.label}, guess, "whose").chosen == LEAVE_OUT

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

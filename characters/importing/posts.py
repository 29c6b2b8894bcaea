"""Reads sheets as people post them: labels and values, headings, lists and stories."""

import re

from characters.importing.armoury import family_of
from characters.importing.blocks import Block, List, Post, Said, Story, Value
from characters.importing.doubts import LEAVE_OUT, Spot
from characters.importing.guessing import fits
from characters.importing.lines import Line, Pair, first_pair, lines_of, topic_of
from characters.importing.mounts import Mount
from characters.importing.owners import sheets_of
from characters.importing.reading import Collector
from characters.importing.rows import is_labelled
from characters.importing.words import NOT, VAGUE, WORD, fold, folded, words_of
from core.messages import gettext_lazy as _

MAX_LINE = 2000  # anything longer is a story
MAX_PAIRS = 50  # on one line
DERIVED = tuple(folded(_("Derived figures")))
PART = folded(_("Part {number} of {total}", number="", total=""))  # between the parts of our own long posts


def read_posts(text: str, into: Collector) -> None:
    reader = _Reader(Post(into.lexicon, into.doubts))
    for line in lines_of(text, into.lexicon.labels):
        reader.take(line)
    for sheet in sheets_of(reader.post.said, into.lexicon, into.single):
        fields = [said for said in sheet if said.slot]
        if not any(said.text for said in fields):
            continue
        entry = into.begin(fields[0].spot)
        for said in sheet:
            said.spot.owner = entry
            if said.slot:
                into.give(said.slot, said.text, said.spot.of_field(said.slot.label), said.one_row)


class _Reader:
    """Turns lines into statements, keeping track of the list, mount or story that is open."""

    def __init__(self, post: Post) -> None:
        self.post, self.lexicon = post, post.lexicon
        self.block: Block | None = None
        self.mount: Mount | None = None
        self.named_plainly = False

    def take(self, line: Line) -> None:
        post, mount = self.post, self.mount
        if len(line.text) > MAX_LINE or fold(re.sub("[0-9]", "", line.text[:80])) in PART:
            post.add(Said(line, post.spot(line), None, line.text))
        elif fold(line.text[:80]).startswith(DERIVED):
            self.block = self.mount = None
        elif mount and mount.empty and line.bullet and is_labelled(mount.inner, line.text):
            mount.empty = False
            post.add(Said(line, post.spot(line), mount.slot, line.text))
        elif not (self.block and self.block.take(line)):
            text = line.text
            for _count in range(MAX_PAIRS):
                if not (text := self._take_pair(line, text)):
                    return
            post.add(Said(line, post.spot(line, text), None, text))

    def _take_pair(self, line: Line, text: str) -> str:
        """Read the statement that the text begins with, and return the rest."""
        spot = self.post.spot(line, text)
        if self.mount:
            pair, rest = first_pair(text, self.mount.labels)
            if not self._topic(line, text) and (own := self.mount.claims(line, pair, spot)):
                spot.label = own.label
                self.post.add(Said(line, spot, own.slot, own.text))
                return rest
            self.mount = None
        pair, rest = first_pair(text, self.lexicon.labels)
        if pair.slot is self.lexicon.name:
            if fold(pair.label) not in VAGUE:
                self.named_plainly = True
            elif self.named_plainly:
                pair, rest = Pair(None, text), ""
        elif not pair.slot:
            pair = self._guess_label(pair, spot)
        if not pair.slot and self._ends_in_gear(line, pair.text):
            pair = Pair(self.lexicon.extras["gear"], pair.text)
        spot.label = pair.label
        may_head = not pair.slot and text is line.text
        self.post.add(Said(line, spot, pair.slot, pair.text, may_head=may_head))
        self._open(line, pair)
        return rest if WORD.search(rest) else ""

    def _topic(self, line: Line, text: str) -> bool:
        """Whether a new part of the sheet begins here. A mount may have a description of its own."""
        topic = topic_of(text, self.lexicon.labels)
        return bool(topic and topic[0] != "fact" and (line.gap or not topic[1]))

    def _ends_in_gear(self, line: Line, text: str) -> bool:
        """Whether this is the end of a line such as `Strength 450, mace, shield`."""
        return line.text.endswith(f", {text}") and ":" not in text and all(map(family_of, text.split(",")))

    def _guess_label(self, pair: Pair, spot: Spot) -> Pair:
        """Read a label that is misspelt, or has more words than ours, as `Weapon of choice` has."""
        label, colon, text = (part.strip() for part in pair.text.partition(":"))
        if not colon or not text or len(label) > 30 or topic_of(pair.text, self.lexicon.labels):
            return pair
        labels, family = self.lexicon.labels, family_of(text, label) or ""
        near = labels.nearest(label)
        gear = (one for one in (near, *labels.among(label)) if one and one in self.lexicon.gear)
        slot = near if near and fits(near, text) else next((one for one in gear if one.takes(family)), None)
        if not slot or slot.is_text or slot.is_mount:
            return pair
        if spot.guess(label, {slot.key: slot.label}, slot.key).chosen == LEAVE_OUT:
            return Pair(slot, "", label)
        return Pair(slot, text, label, marked=True)

    def _open(self, line: Line, pair: Pair) -> None:
        """Begin the block that this statement heads, if any."""
        slot, post = pair.slot, self.post
        topic = None if slot else topic_of(pair.text, self.lexicon.labels)
        if topic and topic[0] != "fact":
            self.block = Story(post, line, about_others=topic[0] == "others" and not WORD.search(topic[1]))
        elif slot and slot.is_mount:
            self.block = None
            has_one = WORD.search(pair.text) and NOT.isdisjoint(words_of(pair.text)[:1])
            self.mount = Mount(post, line, pair) if has_one or not pair.text else None
        elif slot and not pair.text:
            is_list = slot.several or slot.overflow or self.lexicon.holds_gear(slot)
            self.block = (List if is_list and slot.kind is not bool else Value)(post, line, pair)
        elif self.block and not self.block.outlasts(pair):
            self.block = None

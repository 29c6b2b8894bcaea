"""Decides where one character's sheet ends and the next begins, and asks wherever that is not certain."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from characters.importing.blocks import Said
from characters.importing.doubts import LEAVE_OUT
from characters.importing.headings import heading_name, is_proper, is_section, likeness_to_name
from characters.importing.lexicon import Lexicon, Slot
from characters.importing.lines import topic_of
from characters.importing.words import VAGUE, fold
from core.messages import Message
from core.messages import gettext_lazy as _

AHEAD = 80  # how many statements a decision looks ahead


def sheets_of(said: list[Said], lexicon: Lexicon, single: bool) -> list[list[Said]]:
    """The statements of a post, sheet by sheet. `single` leans towards there being only one."""
    cutter = _Cutter(said, lexicon, single)
    for index, one in enumerate(said):
        cutter.take(index, one)
    return [sheet.said for sheet in cutter.sheets]


def _singles(said: Iterable[Said]) -> set[Slot]:
    """The fields here that a sheet gives only once."""
    return {one.slot for one in said if one.slot and one.text and _is_single(one.slot)}


def _are_words(fields: list[Said]) -> bool:
    """Whether these give only things like a class, which often stand above the name, and no figures."""
    return all(one.slot.is_text for one in fields if one.slot and one.text)


def _is_single(slot: Slot) -> bool:
    return not (slot.several or slot.inner or slot.key == "gear")


@dataclass
class _Sheet:
    said: list[Said] = field(default_factory=list)
    filled: dict[Slot, Said] = field(default_factory=dict)
    name: Said | None = None
    section_styles: set[str] = field(default_factory=set)

    def add(self, one: Said) -> None:
        self.said.append(one)
        if one.slot and one.text and _is_single(one.slot):
            self.filled.setdefault(one.slot, one)

    def may_end_at(self, heading: str, style: str) -> bool:
        """Whether a heading is likelier to be the next character's name than a part of this sheet."""
        if not any(one.slot and one.text and one is not self.name for one in self.said) or not is_proper(
            heading
        ):
            return False
        if is_proper(heading, 2) and not heading.isupper():
            return True
        like_its_own = bool(self.name and self.name.may_head and self.name.line.style == style)
        return like_its_own and style not in self.section_styles

    def paragraph(self, number: int) -> list[Said]:
        """Its last statements that stand in this paragraph, unless its name does too."""
        if self.name and self.name.line.paragraph == number:
            return []
        return list(takewhile(lambda one: one.line.paragraph == number, reversed(self.said[-AHEAD:])))[::-1]


def _part_of(name: Said | None) -> Message:
    return _("part of this sheet: {name}", name=name.text[:60] if name else "…")


class _Cutter:
    def __init__(self, said: list[Said], lexicon: Lexicon, single: bool) -> None:
        self.said, self.lexicon, self.single = said, lexicon, single
        self.sheets = [_Sheet()]
        self.headings = set(self._headings())
        parts = (part for slot in lexicon.slots if slot.inner and slot.is_mount for part in slot.inner.slots)
        self.fields = {".".join(s.path): s for s in (*lexicon.slots, *parts, lexicon.extras["gear"])}
        self.options = {key: slot.label for key, slot in self.fields.items()}

    def _headings(self) -> Iterator[Said]:
        """Of the lines between one field and the next, the one most like a name."""
        rivals: list[tuple[tuple[int, ...], Said]] = []
        in_story = False
        for one in self.said:
            if one.slot and one.text:
                if rivals:
                    yield max(rivals, key=lambda rival: rival[0])[1]
                rivals, in_story = [], False
            elif one.may_head and (rank := likeness_to_name(one.text, one.line, in_story)):
                if not (":" in one.text and self.lexicon.labels.get(heading_name(one.text))):
                    rivals.append((rank, one))
            elif not one.slot:
                in_story |= (topic_of(one.text, self.lexicon.labels) or ("",))[0] == "story"

    def take(self, index: int, one: Said) -> None:
        if not one.slot and one.text and not (one in self.headings and self._heading(index, one)):
            self._ignore(one)
        if one.slot is self.lexicon.name and one.text and self._names_a_bystander(index, one):
            one.slot = None
        elif one.slot is self.lexicon.name and one.text:
            self._name(index, one)
        elif one.slot is self.lexicon.name and self._is_left_blank(index):
            self._begin([])
        elif one.slot in self.sheets[-1].filled and one.text:
            self._repeated(index, one)
        self.sheets[-1].add(one)

    def _ahead(self, index: int) -> tuple[list[Said], int | None]:
        """The fields after this statement, up to a name or a heading, and the index of that name."""
        fields: list[Said] = []
        for at in range(index + 1, min(index + AHEAD, len(self.said))):
            one = self.said[at]
            if one.slot is self.lexicon.name and one.text:
                return fields, at
            if one in self.headings and (one.line.style or one.line.gap):
                break
            if one.slot and one.text:
                fields.append(one)
        return fields, None

    def _ignore(self, one: Said) -> None:
        if one.may_head and one.line.style and is_section(one.text):
            self.sheets[-1].section_styles.add(one.line.style)
        if slot := self.fields.get(one.spot.ignore(one.text, self.options).chosen):
            one.slot, one.text = slot, one.text.partition(":")[2].strip() or one.text.rstrip(":")

    def _begin(self, taking: list[Said]) -> None:
        """Begin a sheet with the last statements of the one before."""
        old, new = self.sheets[-1], _Sheet()
        for one in taking:
            new.add(one)
        del old.said[len(old.said) - len(taking) :]
        old.filled = {slot: one for slot, one in old.filled.items() if one not in taking}
        self.sheets.append(new)

    def _heading(self, index: int, one: Said) -> bool:
        """Ask whether a heading is a name. False if there is no reason to think so."""
        sheet, name, style = self.sheets[-1], heading_name(one.text), one.line.style
        fields, named_at = self._ahead(index)
        if not fields:
            return False
        again = bool(_singles(fields) & sheet.filled.keys())
        if named_at is not None and self._is_named_later(fields, named_at):
            if not is_proper(name) or fold(name) in fold(self.said[named_at].text):
                return False
            guess = False
        elif again or not sheet.name:
            guess = again or not sheet.filled or bool(style) or is_proper(name, 2)
        elif not (style or one.line.gap or (is_proper(name) and one.text != one.line.text)):
            return False
        else:
            guess = not self.single and sheet.may_end_at(name, style)
        other = _part_of(sheet.name) if sheet.name else _("not a name")
        options = {"name": _("a character's name"), LEAVE_OUT: other}
        if one.spot.guess(name, options, "name" if guess else LEAVE_OUT).chosen == "name":
            if again or sheet.name:
                self._begin([])
            one.slot, one.text = self.lexicon.name, name
        return True

    def _is_named_later(self, fields: list[Said], named_at: int) -> bool:
        """Whether the fields under a heading belong to a name that follows them."""
        after = self._ahead(named_at)[0]
        if _singles(fields) & _singles(after):
            return False
        beside = [one for one in fields if one.line.paragraph == self.said[named_at].line.paragraph]
        return beside == fields or not (after or beside) or _are_words(fields)

    def _is_left_blank(self, index: int) -> bool:
        """Whether a `Name:` with nothing after it begins somebody else's sheet."""
        one = self.said[index]
        is_name = one.line.text.endswith(":") and fold(one.spot.label) not in VAGUE
        return bool(is_name and self.sheets[-1].name and self._ahead(index)[0])

    def _names_a_bystander(self, index: int, one: Said) -> bool:
        """Ask about a name right under a label that we do not know, such as `Mentor:`."""
        sheet, above = self.sheets[-1], self.said[index - 1]
        if not sheet.name or one.may_head or one.line.gap or above.slot or not above.text.endswith(":"):
            return False
        fields = self._ahead(index)[0]
        has_fields = fields and fields[0].line.paragraph == one.line.paragraph
        guess = "new" if has_fields or _singles(fields) & sheet.filled.keys() else LEAVE_OUT
        options = {"new": _("a new character")}
        return one.spot.guess(one.line.text, options, guess, "whose").chosen == LEAVE_OUT

    def _name(self, index: int, one: Said) -> None:
        sheet = self.sheets[-1]
        after = _singles(self._ahead(index)[0])
        lead = sheet.paragraph(one.line.paragraph)
        if sheet.name:
            self._begin(self._lead(sheet, lead, one, after))
        elif self._is_another_sheet(sheet.said[: len(sheet.said) - len(lead)], one, after | _singles(lead)):
            self._begin([] if _singles(lead) & after else lead)
        elif len(after & sheet.filled.keys()) > 1:
            self._begin([])
        self.sheets[-1].name = one

    def _is_another_sheet(self, above: list[Said], name: Said, own: set[Slot]) -> bool:
        """Whether the paragraphs above a first name are a sheet without one."""
        again = bool(_singles(above) & own)
        if not again and (self.single or _are_words(above)):
            return False
        first = next(one for one in above if one.slot and one.text)
        options = {LEAVE_OUT: _part_of(name), "new": _("a new character")}
        return (
            first.spot.guess(first.line.text, options, "new" if again else LEAVE_OUT, "whose").chosen == "new"
        )

    def _lead(self, sheet: _Sheet, lead: list[Said], name: Said, after: set[Slot]) -> list[Said]:
        """Which statements just above a name belong to it."""
        last = sheet.said[-1]
        if not lead and last.slot and last.slot.is_surname and sheet.said[-2] is not sheet.name:
            lead = [last]
        if not (fields := [one for one in lead if one.slot and one.text]):
            return lead
        if all(one.slot and one.slot.is_surname for one in fields) and not _singles(fields) & after:
            return lead
        earlier = any(not slot.is_text and one not in lead for slot, one in sheet.filled.items())
        wordy = _are_words(fields)
        guess = "below" if (earlier or wordy) and not _singles(fields) & after else LEAVE_OUT
        options = {LEAVE_OUT: _part_of(sheet.name), "below": _part_of(name)}
        text = " / ".join(dict.fromkeys(one.line.text for one in fields))
        return lead if fields[0].spot.guess(text, options, guess, "whose").chosen == "below" else []

    def _repeated(self, index: int, one: Said) -> None:
        """A field that the sheet has already may be the first of another character's."""
        assert one.slot
        sheet = self.sheets[-1]
        fields, named_at = self._ahead(index)
        lead = sheet.paragraph(one.line.paragraph)
        if sheet.filled[one.slot] in lead:
            lead = []
        again = len(_singles([one, *fields]) & sheet.filled.keys())
        named = named_at is not None and one.slot not in _singles(self._ahead(named_at)[0])
        opens = one.line.gap and self.said[index - 1].line is not one.line
        if named and one.slot.is_surname:
            self._begin(lead)
            return
        if not named and again < 2 and not (opens and fields and not one.slot.overflow):
            return
        if not named and fold(one.text) == fold(sheet.filled[one.slot].text) and again < 2:
            return
        first = sheet.filled[one.slot]
        leads = one.slot.is_text or bool(sheet.name and first.spot.at < sheet.name.spot.at)
        guess = not self.single and ((named and leads) or again > 1 or opens)
        other = _part_of(self.said[named_at]) if named and named_at is not None else _("a new character")
        options = {LEAVE_OUT: _part_of(sheet.name), "new": other}
        if one.spot.guess(one.line.text, options, "new" if guess else LEAVE_OUT, "whose").chosen == "new":
            self._begin(lead)

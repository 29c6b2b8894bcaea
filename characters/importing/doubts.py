"""The questions that reading raises, and the answers that the preview sends back.

A reader that is unsure asks, gets the person's answer or else its own guess, and goes on. The preview
settles a question by reading the same text again with the answers.
"""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from core.errors import Problem, Refusal
from core.messages import Message, verbatim
from core.messages import gettext_lazy as _

if TYPE_CHECKING:
    from characters.importing.entries import Entry

MAX_PROBLEMS = 50
MAX_DOUBTS = 200  # of each kind
LEAVE_OUT = "-"
TYPED = "="  # begins an answer that was typed, not picked

Kind = Literal["unread", "guess", "namesake", "ignored", "note"]
Options = Mapping[str, object]  # each answer, and its label


def excerpt(text: str, limit: int = 60) -> str:
    text = "".join(filter(str.isprintable, " ".join(text[: limit + 140].split())))
    return text if len(text) <= limit else text[: limit - 1] + "…"


def placed(place: object, what: object) -> Message:
    return verbatim("{place}: {what}", place=place, what=what)


def read_as(text: str, value: object) -> Message:
    return _('"{text}" is read as: {value}.', text=excerpt(text), value=value)


def ignored(text: str) -> Message:
    return _('Ignored: "{text}".', text=excerpt(text))


@dataclass(eq=False)
class Doubt:
    spot: "Spot"
    kind: Kind
    question: object  # for the preview
    warning: object  # for where nobody can be asked
    options: Options = field(default_factory=dict)
    guess: str | None = LEAVE_OUT  # None if the preview must get an answer
    may_type: bool = False
    key: str = ""
    answer: str = ""
    error: object = None  # why the typed answer will not do

    @property
    def chosen(self) -> str:
        return self.answer if self.answer in self.options else self.guess or LEAVE_OUT

    @property
    def typed(self) -> str:
        return self.answer[1:] if self.may_type and self.answer.startswith(TYPED) else ""

    @property
    def quote(self) -> str:
        """The line in question, unless the question gives all of it."""
        line = excerpt(self.spot.text, 160)
        return "" if line in str(self.question) else line

    @property
    def choices(self) -> list[tuple[str, object, bool]]:
        """Each option's value in a form, its label, and whether it is picked. The guess is sent as blank."""
        picked = self.answer if self.answer in self.options else self.guess
        return [
            ("" if key == self.guess else key, label, key == picked) for key, label in self.options.items()
        ]

    @property
    def is_question(self) -> bool:
        """Whether it deserves a look, unlike a story that was ignored."""
        return self.kind not in ("ignored", "note")

    @property
    def is_open(self) -> bool:
        """Whether importing has to wait for it."""
        return bool(self.error) or (self.guess is None and self.answer not in self.options)


class Doubts:
    """All that one reading is unsure of. `answers` is None where nobody can be asked."""

    def __init__(self, answers: Mapping[str, str] | None = None) -> None:
        self.answers = answers
        self.problems: list[Problem] = []
        self._listed: dict[str, Doubt] = {}
        self._counts = Counter[Kind]()

    def add(self, doubt: Doubt, about: str) -> Doubt:
        """`about` tells it from others at the same spot, in words that are the same in every language."""
        name = f"{doubt.spot.at} {doubt.kind} {about}"
        doubt.key = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]
        doubt.answer = (self.answers or {}).get(doubt.key, "")
        if doubt.key not in self._listed:
            self._counts[doubt.kind] += 1
            if self._counts[doubt.kind] <= MAX_DOUBTS:
                self._listed[doubt.key] = doubt
        return doubt

    def refuse(self, why: object, place: object) -> None:
        self.problems.append(Problem((), placed(place, why)))
        if len(self.problems) >= MAX_PROBLEMS:
            raise Refusal.of(self.problems)

    @property
    def listed(self) -> list[Doubt]:
        return sorted(self._listed.values(), key=lambda doubt: doubt.spot.at)

    @property
    def overflow(self) -> list[Message]:
        count = sum(max(0, count - MAX_DOUBTS) for count in self._counts.values())
        return [_("Warnings not listed: {count}.", count=count)] if count else []

    @property
    def warnings(self) -> list[object]:
        said = (placed(one.spot.place, one.warning) if one.spot.place else one.warning for one in self.listed)
        return [*said, *self.overflow]


@dataclass(eq=False, slots=True)
class Spot:
    """A line of a post or a cell of a table, about which questions can be asked."""

    doubts: Doubts = field(default_factory=Doubts)
    at: tuple[int, ...] = ()  # sorts in reading order
    place: object = None
    text: str = ""
    label: str = ""  # as the post words it
    in_table: bool = False
    owner: "Entry | None" = None

    @property
    def is_strict(self) -> bool:
        """A program that sends a table gets all of it imported, or a refusal."""
        return self.in_table and self.doubts.answers is None

    def of_field(self, label: object) -> "Spot":
        return replace(self, place=verbatim("{place} ({label})", place=self.place, label=label))

    def note(self, message: Message) -> None:
        self.doubts.add(Doubt(self, "note", message, message), message.text)

    def guess(
        self, text: str, options: Options, guess: str, about: str = "", may_type: bool = False
    ) -> Doubt:
        question = _('How should "{text}" be read?', text=excerpt(text))
        warning = read_as(text, options[guess]) if guess in options else ignored(text)
        options = {**options, LEAVE_OUT: options.get(LEAVE_OUT) or _("leave it out")}
        doubt = Doubt(self, "guess", question, warning, options, guess, may_type)
        return self.doubts.add(doubt, about + text)

    def unread(self, why: object, options: Options, about: str, may_type: bool = False) -> Doubt:
        if self.is_strict:
            self.doubts.refuse(why, self.place)
        warning = _("{why} It is left out.", why=why)
        options = {**options, LEAVE_OUT: options.get(LEAVE_OUT) or _("leave it out")}
        return self.doubts.add(Doubt(self, "unread", why, warning, options, may_type=may_type), about)

    def ignore(self, text: str, options: Options | None = None) -> Doubt:
        options = {LEAVE_OUT: _("leave it out"), **options} if options else {}
        return self.doubts.add(Doubt(self, "ignored", excerpt(text, 120), ignored(text), options), text[:200])

"""The words by which a sheet's fields and choices are known, in every language."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any, Generic, TypeVar

from core.messages import LANGUAGES, Message, pgettext_lazy, verbatim
from core.messages import gettext_lazy as _
from core.shapes import Ask, Flag, Picks, Shape, Title, asked, unwrap
from rules.engine.sheet import House, Sheet, Vocabulary

T = TypeVar("T")
WORD = re.compile(r"[^\W_]+")


class Who(Shape):
    """What a roster says of a character beside the sheet."""

    name: Annotated[Title, Ask(pgettext_lazy("character", "Name"))]
    npc: Annotated[Flag | None, Ask(_("NPC"))] = None


COMMON_FIELDS = {
    "name": "név, neve, karakternév, karakter neve, karakter, teljes név, imię, imię i nazwisko,"
    " imię postaci, nazwa, nazwa postaci, postać, character, character name, full name",
    "npc": "NJK, BN",
}


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(WORD.findall(unicodedata.normalize("NFKD", text).casefold().replace("ł", "l")))


def spellings(label: object) -> list[str]:
    if isinstance(label, Message):
        return ["".join(map(str, label.parts(language))) for language in LANGUAGES]
    return [str(label)]


def folded(*words: object) -> frozenset[str]:
    return frozenset(fold(spelling) for word in words for spelling in spellings(word))


class Phrases(Generic[T]):
    """What each phrase means. Of two meanings, the first that was taught stands."""

    def __init__(self) -> None:
        self._meanings: dict[str, T] = {}
        self._beginnings: set[str] = set()

    def teach(self, phrases: Iterable[str], meaning: T) -> None:
        for phrase in filter(None, map(fold, phrases)):
            self._meanings.setdefault(phrase, meaning)
            self._beginnings.update(phrase[:end] for end in range(1, len(phrase) + 1))

    def get(self, text: str) -> T | None:
        return self._meanings.get(fold(text)) if len(text) < 200 else None

    def at(self, text: str, start: int = 0) -> tuple[T, int] | None:
        """The meaning and the end of the longest phrase that the words from `start` begin with."""
        phrase, longest = "", None
        for word in WORD.finditer(text, start):
            if phrase and ":" in text[start : word.start()] and longest:
                break
            phrase, start = phrase + fold(word[0]), word.end()
            if phrase not in self._beginnings:
                break
            if phrase in self._meanings:
                longest = self._meanings[phrase], word.end()
        return longest


@dataclass(eq=False)
class Slot:
    """A field, as something that text can fill."""

    path: tuple[str, ...]
    label: Message
    ask: Ask
    kind: Any
    optional: bool
    several: bool
    required: bool
    default: Any
    options: Mapping[Any, object] = field(default_factory=dict)
    choices: Phrases[Any] = field(default_factory=Phrases)
    inner: "Lexicon | None" = None

    @property
    def key(self) -> str:
        return self.path[-1]

    @property
    def is_text(self) -> bool:
        return self.kind is str and not self.options


class Lexicon:
    """The slots of some shapes, and the labels that name them."""

    def __init__(
        self, shapes: Iterable[type[Shape]], vocabulary: Vocabulary, picks: Picks, path: tuple[str, ...] = ()
    ) -> None:
        self._vocabulary, self._picks = vocabulary, picks
        self.slots = [self._slot(shape, (*path, key)) for shape in shapes for key in asked(shape)]
        self.name = next((slot for slot in self.slots if slot.path == ("name",)), None)
        self.labels = Phrases[Slot]()
        # Our own labels come first, so that no variant can spoil what we export.
        for slot in self.slots:
            self.labels.teach([slot.key, *spellings(slot.ask.label)], slot)
        for slot in self.slots:
            self.labels.teach(self._names(slot), slot)
        for slot in self.slots:
            if slot.inner and not slot.several:
                for part in slot.inner.slots:
                    self._teach_part(slot, part)

    @classmethod
    def of(cls, shape: type[Sheet], house: House) -> "Lexicon":
        return cls((Who, shape), shape.vocabulary, house.picks())

    def _slot(self, shape: type[Shape], path: tuple[str, ...]) -> Slot:
        key = path[-1]
        info, ask = shape.model_fields[key], asked(shape)[key]
        slot = Slot(path, ask.label, ask, *unwrap(info.annotation), info.is_required(), info.default)
        if isinstance(slot.kind, type) and issubclass(slot.kind, Shape):
            slot.inner = Lexicon([slot.kind], self._vocabulary, self._picks, path)
            for part in slot.inner.slots:
                part.label = verbatim("{whole} – {part}", whole=ask.label, part=part.ask.label)
        slot.options = ask.choices or self._picks.get(ask.pick, {})
        for value in slot.options:
            slot.choices.teach([str(value)], value)
        for value, label in slot.options.items():
            slot.choices.teach(spellings(label), value)
        for value in slot.options:
            for entry in (str(value), f"{key}.{value}"):
                slot.choices.teach(self._vocabulary.values.get(entry, "").split(","), value)
        return slot

    def _names(self, slot: Slot) -> list[str]:
        variants = f"{COMMON_FIELDS.get(slot.key, '')},{self._vocabulary.fields.get(slot.key, '')}"
        return [slot.key, *spellings(slot.ask.label), *filter(None, variants.split(","))]

    def _teach_part(self, whole: Slot, part: Slot) -> None:
        """`Mount type` and `typ wierzchowca` alike."""
        for outer in self._names(whole):
            for inner in self._names(part):
                self.labels.teach([outer + inner, inner + outer], part)

"""What a file or a paste turns out to hold."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from characters.importing.lexicon import Lexicon, Slot, Who
from characters.importing.values import BLANK, excerpt, twice, value_of
from core.errors import Problem, Refusal, Where
from core.messages import Message, joined, verbatim
from core.messages import gettext_lazy as _
from core.shapes import asked, parse
from rules.engine.sheet import House, Sheet

MAX_BYTES = 5 * 1024 * 1024
MAX_ROWS = 5000
MAX_VALUES = 250_000  # 50 to a row, counting each weapon and wound
MAX_PROBLEMS = 50
MAX_WARNINGS = 200
MAX_VALUE = 70_000  # the longest list of wounds fits


def too_large() -> Refusal:
    return Refusal(_("This is larger than {limit} MB, counted after unpacking. Split it.", limit=5))


def too_many() -> Refusal:
    return Refusal(_("This has more than {limit} rows. Split it.", limit=MAX_ROWS))


def placed(place: object, what: object) -> Message:
    return verbatim("{place}: {what}", place=place, what=what)


@dataclass
class Entry:
    """One character, with only the fields that were given."""

    place: object
    name: str = ""
    npc: bool | None = None
    given: dict[str, Any] = field(default_factory=dict)
    places: dict[Where, object] = field(default_factory=dict)

    def sheet(self, shape: type[Sheet], stored: Mapping[str, Any] | None = None) -> Sheet:
        """What was given, over a stored sheet or the defaults."""
        data = dict(stored or {})
        for key, value in self.given.items():
            both = isinstance(value, dict) and isinstance(data.get(key), dict)
            data[key] = {**data[key], **value} if both else value
        return parse(shape, data)

    def locate(self, refusal: Refusal, shape: type[Sheet]) -> list[Problem]:
        """A sheet's problems, each with the place in the file that it comes from."""
        asks = {**asked(Who), **asked(shape)}
        problems = []
        for where, message in refusal.problems:
            place = self.places.get(where[:2]) or self.places.get(where[:1])
            if place is None:
                ask = asks.get(str(where[0])) if where else None
                place = (
                    verbatim("{place} ({label})", place=self.place, label=ask.label) if ask else self.place
                )
            problems.append(Problem((), placed(place, message)))
        return problems


@dataclass
class Reading:
    entries: list[Entry]
    warnings: list[Message] = field(default_factory=list)  # what was ignored, and what is less than certain


def defaulted(entries: Iterable[Entry], shape: type[Sheet]) -> list[Message]:
    """Which fields these sheets leave to their defaults, in a few lines however many sheets there are."""
    entries = list(entries)
    given = Counter(key for entry in entries for key in entry.given)
    groups: dict[tuple[str, ...], list[Message]] = {}
    for key, ask in asked(shape).items():
        if given[key] < len(entries):
            names = tuple(entry.name for entry in entries if key not in entry.given)
            groups.setdefault(names, []).append(ask.label)
    lines = []
    for names, labels in groups.items():
        line = _("Not given, so left at the default: {fields}.", fields=joined(labels))
        who = joined([*names[:5], f"… ({len(names)})"] if len(names) > 5 else names)
        lines.append(line if len(names) == len(entries) else placed(who, line))
    return lines


class Collector:
    """Takes what the readers find, and gathers entries, warnings and problems."""

    def __init__(self, shape: type[Sheet], house: House) -> None:
        self.shape, self.lexicon = shape, Lexicon.of(shape, house)
        self.entries: list[Entry] = []
        self._warnings: list[Message] = []
        self._unlisted = self._values = 0
        self._problems: list[Problem] = []

    def begin(self, place: object) -> None:
        if len(self.entries) == MAX_ROWS:
            raise too_many()
        self.entries.append(Entry(place))

    def warn(self, message: Message, place: object = None) -> None:
        if len(self._warnings) < MAX_WARNINGS:
            self._warnings.append(placed(place, message) if place else message)
        else:
            self._unlisted += 1

    def ignore(self, text: str, place: object) -> None:
        self.warn(_('Ignored: "{text}".', text=excerpt(text)), place)

    def refuse(self, message: object, place: object) -> None:
        self._problems.append(Problem((), placed(place, message)))
        if len(self._problems) >= MAX_PROBLEMS:
            raise Refusal.of(self._problems)

    def give(self, slot: Slot, text: str, place: object, convert: Any = value_of) -> None:
        """Fill a field of the latest entry."""
        self._values += 1 + (text.count(",") + text.count(";")) // 2 * slot.several
        if self._values > MAX_VALUES:
            raise Refusal(_("This has more than {limit} values. Split it.", limit=MAX_VALUES))
        guesses: list[Message] = []
        try:
            if len(text) > MAX_VALUE:
                raise Refusal(_("This is too long. The most characters allowed: {limit}.", limit=MAX_VALUE))
            value = convert(slot, text, guesses)
            if value is not BLANK:
                _store(self.entries[-1].given, slot, value)
                self.entries[-1].places.setdefault(slot.path, place)
        except Refusal as refusal:
            self.refuse(refusal.problems[0].message, place)
            self.entries[-1].places[slot.path] = place
        for guess in guesses:
            self.warn(guess, place)

    def finish(self, nameless: bool) -> Reading:
        seen: dict[str, Entry] = {}
        for entry in self.entries:
            who = {key: entry.given.pop(key) for key in asked(Who) if key in entry.given}
            if nameless and "name" not in who:
                continue
            try:
                entry.name, entry.npc = parse(Who, who).name, who.get("npc")
            except Refusal as refusal:
                self._problems += entry.locate(refusal, self.shape)
                continue
            if (first := seen.setdefault(entry.name, entry)) is not entry:
                why = _(
                    'The name "{name}" is used twice. See also: {place}.', name=entry.name, place=first.place
                )
                self.refuse(why, entry.places["name",])
        if self._problems:
            raise Refusal.of(self._problems[:MAX_PROBLEMS])
        if not self.entries:
            labels = joined(slot.label for slot in self.lexicon.slots[:6] if slot.key != "npc")
            raise Refusal(
                _("No sheet was found. Lines or columns need labels such as: {labels}.", labels=labels)
            )
        more = [_("Warnings not listed: {count}.", count=self._unlisted)] if self._unlisted else []
        return Reading(self.entries, self._warnings + more)


def _store(given: dict[str, Any], slot: Slot, value: Any) -> None:
    for key in reversed(slot.path[1:]):
        value = {key: value}
    key = slot.path[0]
    old = given.setdefault(key, value)
    if old is value:
        return
    if isinstance(old, dict) and isinstance(value, dict):
        if any(old.setdefault(part, said) != said for part, said in value.items()):
            raise Refusal(twice())
    elif slot.inner and slot.several:
        old += value
    elif old != value:
        raise Refusal(twice())

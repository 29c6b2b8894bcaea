"""Where a hand decided, and whose. The public's scene says what; the history adds only who and when."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from combat.models import Entry, Publication
from combat.record.recaps import notices
from combat.state import agenda
from core.messages import Message, Name, joined, pgettext_lazy, verbatim
from core.messages import gettext_lazy as _
from rules.engine.audience import Line, Scene
from rules.engine.state import Event

Kind = Entry.Kind
Written = tuple[Entry, dict[str, Any]]  # a step or an action, and the entry that wrote it

KINDS = {
    "override": pgettext_lazy("record", "Override"),
    "ruling": pgettext_lazy("record", "Ruling"),
    "reroll": pgettext_lazy("record", "Re-roll"),
    "entered": pgettext_lazy("record", "Entered dice"),
    "correction": pgettext_lazy("record", "Correction"),
    "late": pgettext_lazy("record", "Late change"),
    "undo": pgettext_lazy("record", "Undo"),
}
UNDONE = {
    Kind.PUBLISH: _("The round's publishing"),
    Kind.END: _("The end of the fight"),
    Kind.LOCK: _("Resolving the round"),
    Kind.UNLOCK: _("Reopening the declarations"),
}


class Intervention(NamedTuple):
    kind: str  # a key of KINDS
    round: int
    at: datetime
    actor: str  # empty where the history does not say
    what: Message
    reason: str = ""
    version: int | None = None  # of the round, where only a version that no longer stands has this
    imported: bool = False

    @property
    def label(self) -> Message:
        return KINDS[self.kind]


def in_publication(
    publication: Publication, scene: Scene, entries: Sequence[Entry], ordinal: int
) -> dict[object, Intervention]:
    """Those of a round's `ordinal`-th version, under keys that its other versions share."""
    number = publication.round.number
    ends = [index for index, entry in enumerate(entries) if entry.kind in (Kind.PUBLISH, Kind.START)]
    # Whatever was entered after this publishing belongs to a later version, or is still a draft.
    entries = entries[: ends[ordinal - 1] + 1] if ordinal <= len(ends) else []
    version = None if publication.round.publication_id == publication.pk else ordinal
    found: dict[object, Intervention] = {}

    def note(key: object, kind: str, entry: Entry | None, what: Message, reason: str = "") -> None:
        at, actor = (entry.at, entry.actor) if entry else (publication.at, "")
        imported = entry.imported if entry else publication.imported
        place = None if kind == "undo" else version
        found[number, kind, key] = Intervention(kind, number, at, actor, what, reason, place, imported)

    events = [Event.load(event) for event in publication.events]
    for key, kind, entry, what, reason in _on_lines(scene, events, entries):
        note(key, kind, entry, what, reason)
    for notice in notices(publication.marks):
        note(str(notice), "late", entries[-1] if entries else None, notice)
    visible = {card.name for card in scene.cards} | {line.event.who for line in scene.lines}
    for undo, undone in _undos(entries[ends[ordinal - 2] :] if entries and ordinal > 1 else entries, entries):
        if undone.kind not in (Kind.PUBLISH, Kind.END) and (told := _undone(scene, undone, visible)):
            note(undo.pk, "undo", undo, told, undo.data.get("reason", ""))
    return found


def in_closing(scene: Scene, entries: Sequence[Entry]) -> dict[object, Intervention]:
    """The corrections that were made after a finished fight's last round."""
    authors = _Authors(entries)
    found: dict[object, Intervention] = {}
    for line in scene.lines:
        if line.event.kind == "correction" and (entry := authors.of_correction(line.event)):
            reason = line.event.facts["reason"]
            found[entry.round, "correction", (entry.pk, line.event.who)] = Intervention(
                "correction",
                entry.round,
                entry.at,
                entry.actor,
                _corrected(line),
                reason,
                None,
                entry.imported,
            )
    return found


def reopenings(entries: Sequence[Entry]) -> Iterator[Intervention]:
    """Undoing a publishing or an ending is public at once. Other undos wait for their round."""
    for undo, undone in _undos(entries, entries):
        if undone.kind in (Kind.PUBLISH, Kind.END):
            what, reason = UNDONE[Kind(undone.kind)], undo.data.get("reason", "")
            yield Intervention("undo", undo.round, undo.at, undo.actor, what, reason, None, undo.imported)


def _undos(entries: Sequence[Entry], history: Sequence[Entry]) -> Iterator[tuple[Entry, Entry]]:
    by_key = {entry.pk: entry for entry in history}
    return ((entry, by_key[entry.reverts_id]) for entry in entries if entry.reverts_id in by_key)


def _undone(scene: Scene, entry: Entry, visible: set[str]) -> Message | None:
    """Its kind and whom it was about, never its content. Nothing, if it was only about the unseen."""
    if entry.kind in UNDONE:
        return UNDONE[Kind(entry.kind)]
    data, label = entry.data, _("Declaration")
    about = [*data.get("declarations", ()), *data.get("steps", ()), data]
    names = [*data.get("names", ()), *(_subject(each) for each in about)]
    if entry.kind == Kind.STEPS:
        shape = scene.ruleset.step_shapes[data["steps"][0]["gm"]]
        label = getattr(shape, "label", KINDS["reroll" if data["steps"][0].get("reroll") else "ruling"])
    elif entry.kind == Kind.ORDER:
        label = _("Order of posts")
    known = [Name(name) for name in names if name and name in visible]
    return verbatim("{label}: {names}", label=label, names=joined(known)) if known else None


def _subject(step: dict[str, Any]) -> str | None:
    name: str | None = step.get("who") or step.get("combatant", {}).get("name")
    return name


def _on_lines(
    scene: Scene, events: Sequence[Event], entries: Sequence[Entry]
) -> Iterator[tuple[object, str, Entry | None, Message, str]]:
    authors = _Authors(entries)
    for line in scene.lines:
        if line.event.kind == "correction":
            entry = authors.of_correction(line.event)
            key = (entry.pk if entry else line.index, line.event.who)
            yield key, "correction", entry, _corrected(line), line.event.facts["reason"]
        if not line.marks:
            continue
        whole = events[line.index]
        ruled = line.event.facts.get("ruled", {"overridden": [], "reason": ""})
        overridden = [name for name in ruled["overridden"] if name != "reroll"]
        hands: dict[str, Entry | None] = {}
        if overridden:
            hands["override"] = authors.of_ruling(whole, overridden)
        if "reroll" in ruled["overridden"]:
            hands["reroll"] = authors.of_ruling(whole, ["reroll"])
        if ruled["reason"] and not hands:
            hands["ruling"] = authors.of_ruling(whole, ["reason"])
        if any(roll.entered for roll in line.event.rolls):
            hands["entered"] = authors.of_dice(events, line.index)
        text, outcome = line.wording[:2]
        what = joined([text, outcome], " — ") if outcome else text
        for kind, entry in hands.items():
            about = (entry and entry.pk, whole.kind, whole.who, whole.target, whole.action, whole.blow)
            times = authors.rerolls(whole) if kind == "reroll" else 0
            told = verbatim("{what} (×{times})", what=what, times=times) if times > 1 else what
            yield about, kind, entry, told, ruled["reason"]


def _corrected(line: Line) -> Message:
    who, changes = Name(line.event.who), line.wording.outcome
    return joined([who, changes] if changes else [who], ": ")


class _Authors:
    """Finds the entry behind an event. Ask in the events' order."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = agenda.standing(entries)
        self._steps = [(entry, step) for entry in self._entries for step in entry.data.get("steps", ())]
        self._asked: Counter[tuple[str, str]] = Counter()

    def of_correction(self, event: Event) -> Entry | None:
        return self._next(
            "correction", event.who, [each for each in self._steps if each[1]["gm"] == "correction"]
        )

    def of_ruling(self, event: Event, fields: Sequence[str]) -> Entry | None:
        return _setter(self._rulings(event), fields)

    def rerolls(self, event: Event) -> int:
        return next((step["reroll"] for _entry, step in reversed(self._rulings(event))), 0)

    def of_dice(self, events: Sequence[Event], index: int) -> Entry | None:
        lead = next((at for at in range(index, -1, -1) if not events[at].aside), index)
        event = events[lead]
        if event.action is not None:
            declared = [
                (entry, action)
                for entry in self._entries
                for each in entry.data.get("declarations", ())
                for action in each["actions"]
                if (each["who"], action["id"]) == (event.who, event.action)
            ]
            with_dice = (
                each for each in (self._rulings(event), declared) if each and each[-1][1].get("dice")
            )
            return _setter(next(with_dice, []), ["dice"])
        if self._entries and self._entries[0].kind == Kind.START:
            return self._entries[0]
        if any(
            each.kind == "joined" and each.who == event.who for each in events[max(lead - 1, 0) : lead + 1]
        ):
            return self._next("join", event.who, [each for each in self._steps if each[1]["gm"] == "join"])
        called = [each for each in self._steps if each[1].get("dice") and each[1]["gm"] != "ruling"]
        return self._next("dice", event.who, called)

    def _rulings(self, event: Event) -> list[Written]:
        about = ("ruling", event.who, event.action, event.blow)
        return [
            each for each in self._steps if tuple(map(each[1].get, ("gm", "who", "action", "blow"))) == about
        ]

    def _next(self, kind: str, who: str, steps: Sequence[Written]) -> Entry | None:
        theirs = [entry for entry, step in steps if _subject(step) == who][self._asked[kind, who] :]
        self._asked[kind, who] += 1
        return theirs[0] if theirs else None


def _setter(edits: Sequence[Written], fields: Sequence[str]) -> Entry | None:
    """Who gave these fields their last values. A later edit of other fields carries them along."""
    setter = None
    for entry, written in reversed(edits):
        if any(written.get(name) != edits[-1][1].get(name) for name in fields):
            break
        setter = entry
    return setter

"""The GM's overrides, re-rolls, corrections and undos in one round, for moderators.

What happened is taken from the public's scene. The history adds only who did it, and when.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from combat.models import Entry, Publication
from combat.record import marks
from combat.record.authors import Authors
from combat.state import payloads
from combat.state.payloads import Change
from core.messages import Message, Name, joined, pgettext_lazy, verbatim
from core.messages import gettext_lazy as _
from core.shapes import parse
from rules.engine.audience import UNSEEN, Line, Scene
from rules.engine.declarations import Answer, Ruling
from rules.engine.state import Event
from rules.engine.steps import Join

Kind = Entry.Kind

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
    version: int | None = None  # set if this is only in a version of the round that was since undone
    imported: bool = False

    @property
    def label(self) -> Message:
        return KINDS[self.kind]


def in_publication(
    publication: Publication, scene: Scene, entries: Sequence[Change], ordinal: int
) -> dict[object, Intervention]:
    """The interventions in a round's `ordinal`-th version. One has the same key in every version."""
    number = publication.round.number
    ends = [
        index for index, (entry, _payload) in enumerate(entries) if entry.kind in (Kind.PUBLISH, Kind.START)
    ]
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
    for notice in marks.notices((parse(marks.Mark, mark) for mark in publication.marks), scene.names):
        note(str(notice), "late", entries[-1].entry if entries else None, notice)
    visible = {card.id for card in scene.cards} | {line.event.who for line in scene.lines} - {UNSEEN}
    everyone = {one["id"] for one in publication.state["combatants"]}
    for undo, reason, undone in _undos(
        entries[ends[ordinal - 2] :] if entries and ordinal > 1 else entries, entries
    ):
        if undone.entry.kind not in (Kind.PUBLISH, Kind.END) and (
            told := _undone(scene, undone, visible, everyone)
        ):
            note(undo.pk, "undo", undo, told, reason)
    return found


def in_closing(scene: Scene, entries: Sequence[Change]) -> dict[object, Intervention]:
    """The corrections that were made after a finished fight's last round."""
    authors = Authors(entries)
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


def reopenings(entries: Sequence[Change]) -> Iterator[Intervention]:
    """Undos of a publishing or an ending. These are listed at once; others, when their round is published."""
    for undo, reason, undone in _undos(entries, entries):
        if undone.entry.kind in (Kind.PUBLISH, Kind.END):
            what = UNDONE[undone.payload.kind]
            yield Intervention("undo", undo.round, undo.at, undo.actor, what, reason, None, undo.imported)


def _undos(among: Sequence[Change], history: Sequence[Change]) -> Iterator[tuple[Entry, str, Change]]:
    """Each undo, its reason, and what it reverted."""
    by_key = {change.entry.pk: change for change in history}
    for entry, payload in among:
        if isinstance(payload, payloads.Undone) and entry.reverts_id in by_key:
            yield entry, payload.reason, by_key[entry.reverts_id]


def _undone(scene: Scene, undone: Change, visible: set[str], everyone: set[str]) -> Message | None:
    """Says what kind of change was undone and for whom, but not its content. None if all are hidden."""
    label = _("Declaration")
    match undone.payload:
        case payloads.Declared(declarations=declarations):
            about = [each.who for each in declarations]
        case payloads.Withdrawn(who=who) | payloads.Admitted(who=who):
            about = [who]
        case payloads.Ordered(first=first):
            label, about = _("Order of posts"), list(first)
        case payloads.Stepped(steps=steps):
            label, about = steps[0].label, [step.about for step in steps if not step.unannounced]
            if isinstance(steps[0], Ruling | Answer):
                label = KINDS["reroll" if getattr(steps[0], "reroll", 0) else "ruling"]
        case other:
            return UNDONE.get(other.kind)
    # Someone whose joining was undone counts only if they were added again, and so got other dice.
    entrants = [step.combatant for step in undone.steps if isinstance(step, Join)]
    then = [
        *undone.entry.names.items(),
        *((one.who, name) for one in entrants for name in (one.name, one.mask)),
    ]
    public = {scene.names[who] for who in visible}
    again = {who: name for who, name in then if name in public and who not in everyone}
    known = [
        Name(again.get(who) or scene.names[who])
        for who in dict.fromkeys(about)
        if who in visible or who in again
    ]
    return verbatim("{label}: {names}", label=label, names=joined(known)) if known else None


def _on_lines(
    scene: Scene, events: Sequence[Event], entries: Sequence[Change]
) -> Iterator[tuple[object, str, Entry | None, Message, str]]:
    authors = Authors(entries)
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
        authored: dict[str, Entry | None] = {}
        if overridden:
            authored["override"] = authors.of_ruling(whole, overridden)
        if "reroll" in ruled["overridden"]:
            authored["reroll"] = authors.of_ruling(whole, ["reroll"])
        if ruled["reason"] and not authored:
            authored["ruling"] = authors.of_ruling(whole, ["reason"])
        if any(roll.entered for roll in line.event.rolls):
            authored["entered"] = authors.of_dice(events, line.index)
        text, outcome = line.wording[:2]
        what = joined([text, outcome], " — ") if outcome else text
        for kind, entry in authored.items():
            about = (entry and entry.pk, whole.kind, whole.who, whole.target, whole.action, whole.blow)
            times = authors.rerolls(whole) if kind == "reroll" else 0
            told = verbatim("{what} (×{times})", what=what, times=times) if times > 1 else what
            yield about, kind, entry, told, ruled["reason"]


def _corrected(line: Line) -> Message:
    who, changes = Name(line.who), line.wording.outcome
    return joined([who, changes] if changes else [who], ": ")

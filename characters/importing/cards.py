"""What the preview shows of each character."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from characters.importing.doubts import Doubt
from characters.importing.entries import Entry
from characters.importing.guessing import labelled
from characters.importing.reading import Reading
from characters.importing.services import Arrival, Preview
from core.messages import gettext_lazy as _
from core.shapes import differences, worded
from rules.engine.sheet import Sheet

SHOWN = 50  # sheets without doubts. The others are only named, which keeps a long preview light.


@dataclass
class Card:
    """One character in a preview, with the doubts about their sheet."""

    name: str
    doubts: list[Doubt]
    arrival: Arrival | None = None
    figures: Sequence[tuple[object, object]] = ()
    changes: Sequence[tuple[object, object, object]] = ()
    left_out: bool = False

    @property
    def questions(self) -> list[Doubt]:
        return [doubt for doubt in self.doubts if doubt.is_question]

    @property
    def ignored(self) -> list[Doubt]:
        return [doubt for doubt in self.doubts if not doubt.is_question]

    @property
    def unfolded(self) -> bool:
        return any(doubt.answer for doubt in self.ignored)


def cards_of(reading: Reading, preview: Preview) -> tuple[list[Card], list[str]]:
    """The sheets that are shown in full, in the order they were read, and the names of the others."""
    doubts: dict[Entry, list[Doubt]] = defaultdict(list)
    for doubt in reading.doubts.listed:
        if doubt.spot.owner:
            doubts[doubt.spot.owner].append(doubt)
    arrivals = {one.entry: one for one in (*preview.new, *preview.changed, *preview.same)}
    shown = {*doubts, *(one.entry for one in (*preview.changed[:SHOWN], *preview.new[:SHOWN]))}
    in_order = sorted(shown, key=lambda entry: entry.spot.at)
    cards = [_card(reading, entry, arrivals.get(entry), doubts.get(entry, [])) for entry in in_order]
    return cards, [entry.name for entry in reading.entries if entry not in shown]


def _card(reading: Reading, entry: Entry, arrival: Arrival | None, doubts: list[Doubt]) -> Card:
    if not arrival:
        return Card(entry.name, doubts, figures=figures_of(reading, entry.given), left_out=True)
    if not (arrival.stored and arrival.before):
        return Card(entry.name, doubts, arrival, figures_of(reading, entry.given, arrival.sheet))
    was = arrival.stored.npc
    npc = [(_("NPC"), worded(was), worded(arrival.npc))] if was != arrival.npc else []
    return Card(entry.name, doubts, arrival, changes=[*npc, *differences(arrival.before, arrival.sheet)])


def figures_of(
    reading: Reading, given: Mapping[str, Any], sheet: Sheet | None = None
) -> list[tuple[object, object]]:
    """The label and the value of each field that was given."""
    figures: list[tuple[object, object]] = []
    for slot in (slot for slot in reading.lexicon.slots if slot.key in given):
        in_full = sheet and slot.several  # a weapon shows its kind, even where that is the default
        value = worded(getattr(sheet, slot.key), slot.ask) if in_full else labelled(slot, given[slot.key])
        figures.append((slot.label, value))
    return figures

"""Importing into a campaign, and exporting from one. Pages and the API both come through here."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction

from characters.importing import Entry, Reading, read, write
from characters.importing.doubts import MAX_PROBLEMS
from characters.importing.namesakes import match_names
from characters.models import Campaign, Character, Mount
from characters.services.campaigns import lock
from core.collation import by_name
from core.errors import Problem, Refusal, Stale
from core.messages import gettext_lazy as _
from rules.engine.sheet import Sheet


@dataclass(frozen=True)
class Arrival:
    """A character as the import would leave them."""

    entry: Entry
    npc: bool
    sheet: Sheet
    stored: Character | None = None
    before: Sheet | None = None


@dataclass(frozen=True)
class Preview:
    new: list[Arrival]
    changed: list[Arrival]  # already there, with other values
    same: list[Arrival]

    @property
    def fingerprint(self) -> str:
        """A value that changes whenever one of these characters is added, edited or removed."""
        arrivals = (*self.new, *self.changed, *self.same)
        state = [(one.entry.name, one.stored and (one.stored.pk, one.stored.version)) for one in arrivals]
        return hashlib.sha256(json.dumps(state).encode()).hexdigest()


class Outcome(NamedTuple):
    added: int
    updated: int
    skipped: int


def read_own(campaign: Campaign, source: bytes | str, answers: Mapping[str, str] | None = None) -> Reading:
    """Read what a player has pasted as their own sheet, which need not give a name."""
    reading = read(source, campaign.sheet_shape, campaign.house, single=True, answers=answers)
    for entry in reading.entries:
        reading.make_legal(entry, None)
    return reading


def only_sheet(reading: Reading) -> tuple[str, Sheet]:
    """The name and the sheet in a player's paste, unless it holds several."""
    if len(reading.entries) != 1:
        raise Refusal(_("Paste one sheet at a time."))
    entry = reading.entries[0]
    try:
        return entry.name, entry.sheet(reading.shape)
    except Refusal as refusal:
        raise Refusal.of(entry.locate(refusal, reading.shape)) from None


def read_for(campaign: Campaign, source: bytes | str, answers: Mapping[str, str] | None = None) -> Reading:
    """Read sheets against this campaign's characters and house rules."""
    reading = read(source, campaign.sheet_shape, campaign.house, answers=answers)
    roster = {character.name: character for character in campaign.characters.select_related("mount")}
    match_names(reading, roster)
    for entry in reading.entries:
        stored = roster.get(entry.name)
        reading.make_legal(entry, campaign.house, stored.read_sheet().dump() if stored else None)
    return reading


def preview(campaign: Campaign, entries: Sequence[Entry], *, npc: bool = False) -> Preview:
    """What importing would do. `npc` is for new characters whose sheets do not say."""
    shape = campaign.sheet_shape
    roster = {character.name: character for character in campaign.characters.select_related("mount")}
    result = Preview([], [], [])
    problems: list[Problem] = []
    for entry in entries:
        stored = roster.get(entry.name)
        before = stored.read_sheet() if stored else None
        try:
            sheet = entry.sheet(shape, before.dump() if before else None)
            sheet.check(campaign.house)
        except Refusal as refusal:
            problems += entry.locate(refusal, shape)
            if len(problems) >= MAX_PROBLEMS:
                break
            continue
        is_npc = entry.npc if entry.npc is not None else stored.npc if stored else npc
        arrival = Arrival(entry, is_npc, sheet, stored, before)
        if stored is None or before is None:
            result.new.append(arrival)
        elif (is_npc, sheet.dump()) == (stored.npc, before.dump()):
            result.same.append(arrival)
        else:
            result.changed.append(arrival)
    if problems:
        raise Refusal.of(problems)
    return result


@transaction.atomic
def import_sheets(
    campaign: Campaign,
    entries: Sequence[Entry],
    *,
    npc: bool = False,
    update: bool = False,
    seen: str | None = None,
) -> Outcome:
    """Store all the entries, or none. `seen` is the fingerprint of the preview that was agreed to."""
    lock(campaign)
    coming = preview(campaign, entries, npc=npc)
    changed = coming.changed if update else []
    # A request that is sent again finds nothing left to do, which is no conflict.
    if (coming.new or changed) and seen not in (None, coming.fingerprint):
        raise Stale(_("The characters have changed since this preview. Check it again."))
    _store(campaign, [*coming.new, *changed])
    return Outcome(len(coming.new), len(changed), len(entries) - len(coming.new) - len(changed))


def _store(campaign: Campaign, arrivals: list[Arrival]) -> None:
    """Save the characters as `save_character` would, but in a few statements for the lot."""
    characters, mounts = [], []
    for arrival in arrivals:
        character = arrival.stored or Character(campaign=campaign, name=arrival.entry.name, version=0)
        character.sheet, character.npc = arrival.sheet.dump(), arrival.npc
        character.version += 1
        if character.npc:
            character.player = None
        if (ridden := character.sheet.pop("mount", None)) is None:
            character.mount = None
        elif (mount := character.mount or Mount(campaign=campaign, version=0)).sheet != ridden:
            mount.sheet, mount.version = ridden, mount.version + 1
            character.mount = mount
            mounts.append(mount)
        characters.append(character)
    # An upsert, because `bulk_update` spends most of a second on every thousand rows.
    Mount.objects.bulk_create(
        mounts, update_conflicts=True, unique_fields=["pk"], update_fields=["sheet", "version"]
    )
    Character.objects.bulk_create(
        characters,
        update_conflicts=True,
        unique_fields=["pk"],
        update_fields=["sheet", "npc", "player", "mount", "version"],
    )


def export_roster(campaign: Campaign, format: str, locale: str = "en") -> bytes:
    """The campaign's characters as a file. `format` and `locale` are as for `write`."""
    characters = sorted(by_name(campaign.characters.select_related("mount")), key=lambda each: each.npc)
    roster = ((character.name, character.npc, character.read_sheet()) for character in characters)
    return write(roster, campaign.sheet_shape, campaign.house, format, locale)

"""The list that moderators read: each override, correction, undo, re-roll and entered die of a fight."""

from collections import defaultdict
from collections.abc import Sequence

from combat.models import Entry, Fight
from combat.record import interventions
from combat.record.interventions import Intervention
from combat.record.versions import Version, versions_of
from combat.state.open_round import OpenRound, audience_of
from combat.state.payloads import Change


def interventions_of(fight: Fight, published: Sequence[Version] | None = None) -> list[Intervention]:
    """Overrides, corrections, undos, re-rolls and entered dice, by round and time."""
    history: defaultdict[int, list[Change]] = defaultdict(list)
    for entry in fight.entries.exclude(kind=Entry.Kind.NARRATE):
        history[entry.round].append(Change.of(fight.ruleset, entry))
    found: dict[object, Intervention] = {}
    for version in published or versions_of(fight):
        entries = history[version.round.number]
        # What two versions of a round share is listed once, as the later one has it.
        found |= interventions.in_publication(version.publication, version.scene, entries, version.ordinal)
    if fight.finished:
        # The last corrections reach the closing summary without a round of their own.
        scene = OpenRound(fight).scene(audience_of(None, fight))
        found |= interventions.in_closing(scene, history[fight.round])
    listed = [
        *found.values(),
        *(undo for entries in history.values() for undo in interventions.reopenings(entries)),
    ]
    return sorted(listed, key=lambda each: (each.round, each.at))

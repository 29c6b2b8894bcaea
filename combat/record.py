"""A fight's public record: every version of every published round, its rolls, and where a hand decided.

All of it starts from the public's scenes, so pages and the API can give it to anyone who knows the fight.
"""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.urls import reverse

from combat import interventions as hands
from combat.interventions import Intervention
from combat.models import Entry, Fight, Publication, Round
from combat.rules import proof
from combat.rules.audience import Line, Scene
from combat.rules.dice import Roll
from combat.table import Table, audience_of, published_scene
from core.messages import joined
from core.spreadsheets import safe_cell

CSV_COLUMNS = (
    *("round", "roll", "by", "purpose", "lowest", "highest", "faces", "entered", "result"),
    *("action", "outcome", "marks", "label"),
)


@dataclass(frozen=True)
class Version:
    """One publishing of a round."""

    fight: Fight
    round: Round
    publication: Publication
    ordinal: int  # 1 is what the round first said

    def get_absolute_url(self) -> str:
        if self.current:
            return reverse("record_round", args=[self.fight.address, self.round.number])
        return reverse("record_version", args=[self.fight.address, self.round.number, self.ordinal])

    @property
    def current(self) -> bool:
        return self.round.publication_id == self.publication.pk

    @property
    def narration(self) -> str:
        # A reopened round's own narration is a draft again.
        return self.round.narration if self.current else self.publication.narration

    @cached_property
    def scene(self) -> Scene:
        return published_scene(self.fight, self.publication, audience_of(None, self.fight))


class PublicRoll(NamedTuple):
    round: int
    place: int
    roll: Roll
    purpose: object  # in the reader's words
    passed: bool | None  # None for a roll that is no test, such as damage
    line: Line

    @property
    def number(self) -> str:
        return f"{self.round}.{self.place}"

    @property
    def highest(self) -> int:
        return self.roll.low + self.roll.sides - 1


class Tally(NamedTuple):
    name: str
    passed: int
    failed: int


def versions(fight: Fight, number: int | None = None) -> list[Version]:
    """Whatever has been published of one round or of all, oldest first, even if it was undone since."""
    publications = Publication.objects.filter(round__fight=fight).select_related("round")
    if number is not None:
        publications = publications.filter(round__number=number)
    found, counts = [], Counter[int]()
    for publication in publications.order_by("round__number", "pk"):
        counts[publication.round_id] += 1
        found.append(Version(fight, publication.round, publication, counts[publication.round_id]))
    return found


def rolls(version: Version) -> Iterator[PublicRoll]:
    names = version.fight.ruleset.roll_names
    for line in version.scene.lines:
        passed = line.event.facts.get("passed", {})
        for place, roll in line.rolls:
            purpose = names.get(roll.purpose, roll.purpose)
            yield PublicRoll(version.round.number, place, roll, purpose, passed.get(roll.purpose), line)


def _standing_rolls(published: Sequence[Version]) -> Iterator[PublicRoll]:
    return (roll for version in published if version.current for roll in rolls(version))


def tallies(fight: Fight, published: Sequence[Version] | None = None) -> list[Tally]:
    """Each visible combatant's passed and failed rolls. `published` saves loading `versions` again."""
    standing = [version for version in published or versions(fight) if version.current]
    counts = Counter(
        (each.roll.by, each.passed) for each in _standing_rolls(standing) if each.passed is not None
    )
    names = [card.name for card in standing[-1].scene.cards] + [name for name, _passed in counts if name]
    return [Tally(name, counts[name, True], counts[name, False]) for name in dict.fromkeys(names)]


def rolls_csv(fight: Fight) -> str:
    """It starts with a byte order mark, without which Excel misreads accents."""
    file = io.StringIO()
    file.write("\ufeff")
    writer = csv.writer(file)
    writer.writerow(CSV_COLUMNS)
    for each in _standing_rolls(versions(fight)):
        roll, wording = each.roll, each.line.wording
        result = {True: "passed", False: "failed", None: ""}[each.passed]
        faces = " ".join(map(str, roll.faces))
        # Two columns for the number, because a spreadsheet would read roll 3.10 as 3.1.
        row = (each.round, each.place, roll.by, roll.purpose, roll.low, each.highest, faces, roll.entered)
        words = (result, wording.text, wording.outcome or "", joined(each.line.marks, "; "), roll.label)
        writer.writerow(map(_cell, (*row, *words)))
    return file.getvalue()


def _cell(value: object) -> object:
    # A spreadsheet set to Hungarian or Polish starts a new cell at each semicolon.
    return value if isinstance(value, int) else ";".join(map(safe_cell, str(value).split(";")))


def dice_record(version: Version) -> dict[str, Any] | None:
    """What `roundpost verify` reads. The opening has none: its dice and their secret are round 1's."""
    played = version.round
    if not played.number:
        return None
    scenes = {played.number: version.scene}
    # If the fight moved here before round 1 was published, the opening's secret stayed behind.
    if played.number == 1 and not played.replaces:
        scenes[0] = versions(version.fight, 0)[0].scene
    return {"fight": version.fight.name} | proof.record(
        played.number, played.secret, played.fingerprint, scenes
    )


def dice_records(fight: Fight) -> list[dict[str, Any]]:
    """One for each round that stands published."""
    return [found for version in versions(fight) if version.current and (found := dice_record(version))]


def interventions(fight: Fight, published: Sequence[Version] | None = None) -> list[Intervention]:
    """Overrides, corrections, undos, re-rolls and entered dice, by round and time."""
    history: defaultdict[int, list[Entry]] = defaultdict(list)
    for entry in fight.entries.exclude(kind=Entry.Kind.NARRATE):
        history[entry.round].append(entry)
    found: dict[object, Intervention] = {}
    for version in published or versions(fight):
        entries = history[version.round.number]
        # What two versions of a round share is listed once, as the later one has it.
        found |= hands.in_publication(version.publication, version.scene, entries, version.ordinal)
    if fight.finished:
        # The last corrections reach the closing summary without a round of their own.
        scene = Table(fight).scene(audience_of(None, fight))
        found |= hands.in_closing(scene, history[fight.round])
    listed = [*found.values(), *(undo for entries in history.values() for undo in hands.reopenings(entries))]
    return sorted(listed, key=lambda each: (each.round, each.at))

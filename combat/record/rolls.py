"""The public rolls of published rounds: listed, counted, as a spreadsheet and as dice records."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from combat.models import Fight
from combat.record.identities import Identities
from combat.record.versions import Version, versions_of
from core.messages import joined
from core.spreadsheets import safe_cell
from rules.engine import proof
from rules.engine.audience import PUBLIC, UNSEEN, Line
from rules.engine.dice import Roll

CSV_COLUMNS = (
    *("round", "roll", "by", "purpose", "lowest", "highest", "faces", "entered", "result"),
    *("action", "outcome", "marks", "label"),
)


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


def rolls_in(version: Version) -> Iterator[PublicRoll]:
    names = version.fight.ruleset.roll_names
    for line in version.scene.lines:
        passed = line.event.facts.get("passed", {})
        for place, roll in line.rolls:
            purpose = names.get(roll.purpose, roll.purpose)
            yield PublicRoll(version.round.number, place, roll, purpose, passed.get(roll.purpose), line)


def _standing_rolls(published: Sequence[Version]) -> Iterator[PublicRoll]:
    return (roll for version in published if version.current for roll in rolls_in(version))


def tallies(fight: Fight, published: Sequence[Version] | None = None) -> list[Tally]:
    """Each visible combatant's passed and failed rolls. Pass `published` if it is already loaded."""
    standing = [version for version in published or versions_of(fight) if version.current]
    identities, counts = Identities(PUBLIC), Counter[tuple[int, bool]]()
    for version in standing:
        scene = version.scene
        identity_of = identities.meet(scene.names, (line.event for line in scene.lines))
        for line in scene.lines:
            passed = line.event.facts.get("passed", {})
            for roll in line.event.rolls:
                if roll.by != UNSEEN and roll.purpose in passed:
                    counts[identity_of[roll.by], passed[roll.purpose]] += 1
    listed = [identity_of[card.id] for card in scene.cards] + [identity for identity, _passed in counts]
    return [
        Tally(identities.names[each], counts[each, True], counts[each, False])
        for each in dict.fromkeys(listed)
    ]


def rolls_csv(fight: Fight) -> str:
    """Every public roll as CSV. It starts with a byte order mark, or Excel would misread accents."""
    file = io.StringIO()
    file.write("\ufeff")
    writer = csv.writer(file)
    writer.writerow(CSV_COLUMNS)
    for each in _standing_rolls(versions_of(fight)):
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
        scenes[0] = versions_of(version.fight, 0)[0].scene
    return {"fight": version.fight.name, "replaces": played.replaces} | proof.record(
        played.number, played.secret, played.fingerprint, scenes
    )


def dice_records(fight: Fight) -> list[dict[str, Any]]:
    """The dice record of each published round, in its current version."""
    return [found for version in versions_of(fight) if version.current and (found := dice_record(version))]

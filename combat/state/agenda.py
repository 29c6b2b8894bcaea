"""What a round's entries add up to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from combat.models import Entry

Kind = Entry.Kind
ABOUT_A_BLOW = ("ruling", "answer")


@dataclass
class Agenda:
    """Declarations and steps in their stored form."""

    declarations: dict[str, dict[str, Any]] = field(default_factory=dict)  # in posting order
    steps: list[dict[str, Any]] = field(default_factory=list)
    locked: bool = False
    admitted: set[str] = field(default_factory=set)

    def steps_in_force(self) -> list[dict[str, Any]]:
        """Without rulings that were replaced, or whose action is no longer declared."""
        actions = {
            (who, action["id"]) for who, each in self.declarations.items() for action in each["actions"]
        }
        kept: dict[object, dict[str, Any]] = {}
        for index, step in enumerate(self.steps):
            if step["gm"] not in ABOUT_A_BLOW:
                kept[index] = step
            elif (step["who"], step["action"]) in actions:
                kept[subject_of(step)] = step
        return list(kept.values())


def standing(entries: Sequence[Entry]) -> list[Entry]:
    """The entries that have not been undone."""
    undone = {entry.reverts_id for entry in entries if entry.reverts_id}
    return [entry for entry in entries if entry.pk not in undone]


def fold(entries: Sequence[Entry]) -> Agenda:
    agenda = Agenda()
    for entry in standing(entries):
        match entry.kind:
            case Kind.DECLARE:
                # A dict keeps a key's place, so an edited declaration keeps its own.
                agenda.declarations |= {each["who"]: each for each in entry.data["declarations"]}
            case Kind.WITHDRAW:
                agenda.declarations.pop(entry.data["who"], None)
            case Kind.ORDER:
                first = {
                    who: agenda.declarations[who] for who in entry.data["names"] if who in agenda.declarations
                }
                agenda.declarations = first | agenda.declarations
            case Kind.STEPS:
                agenda.steps += entry.data["steps"]
            case Kind.LOCK | Kind.UNLOCK:
                agenda.locked, agenda.admitted = entry.kind == Kind.LOCK, set()
            case Kind.ADMIT:
                agenda.admitted.add(entry.data["who"])
    return agenda


def subject_of(step: dict[str, Any]) -> str:
    """The thing that a step changes: two edits clash only when it is the same."""
    if step["gm"] in ABOUT_A_BLOW:
        return f"{step['gm']}:{step['action']}:{step['blow']}:{step.get('question', '')}:{step['who']}"
    return "join" if step["gm"] == "join" else f"{step['gm']}:{step['who']}"


def marks(entries: Sequence[Entry], visible: set[str]) -> list[dict[str, Any]]:
    """What the public is told was changed with the dice in sight.

    Each mark has a `kind`, and the `names` of the visible combatants concerned.
    """
    final, found = fold(entries), []
    kinds = [entry.kind for entry in entries]
    published = kinds.index(Kind.PUBLISH) if Kind.PUBLISH in kinds else None
    if Kind.LOCK in kinds:
        first_seen = fold(entries[: kinds.index(Kind.LOCK)])
        first_published = final if published is None else fold(entries[:published])
        found.append(("draft_seen", _changed(first_seen, first_published, visible, ("join", "leave"))))
    if published is not None:
        found.append(("dice_known", _changed(fold(entries[:published]), final, visible, None)))
    tried = {step["who"] for entry in entries for step in entry.data.get("steps", ()) if step.get("reroll")}
    kept = {step["who"] for step in final.steps_in_force() if step.get("reroll")}
    found.append(("reroll_withdrawn", sorted((tried - kept) & visible)))
    return [{"kind": kind, "names": names} for kind, names in found if names]


def _changed(old: Agenda, new: Agenda, visible: set[str], kinds: tuple[str, ...] | None) -> list[str]:
    def part(agenda: Agenda, name: str) -> Iterator[object]:
        declaration = agenda.declarations.get(name)
        yield declaration and {**declaration, "link": ""}
        for step in agenda.steps_in_force():
            if name == (step.get("who") or step["combatant"]["name"]) and (not kinds or step["gm"] in kinds):
                yield step

    both = old.declarations.keys() & new.declarations.keys() & visible
    before, after = ([name for name in agenda.declarations if name in both] for agenda in (old, new))
    moved = {name for name, was in zip(after, before, strict=True) if name != was}
    if (old.declarations, old.steps) == (new.declarations, new.steps):
        return sorted(moved)
    return sorted(name for name in visible if name in moved or list(part(old, name)) != list(part(new, name)))

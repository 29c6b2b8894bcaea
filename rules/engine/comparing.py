"""Telling whether two playings of one round came out the same, without knowing any ruleset."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rules.engine.ruleset import Ruleset
from rules.engine.state import Event, State

Key = tuple[object, ...]

# All else counts as a result, so a new fact is compared unless it is listed here.
PROSE = frozenset({"note", "outcome", "ruled", "on_behalf", "secret", "known_as"})
# These follow from results that are compared, and change when figures are merely made secret.
WORKING = frozenset({"restored", "defence_cost"})


class Result(NamedTuple):
    """One line of a round with whatever follows from it, or one combatant's figures at the round's end."""

    who: str
    outcome: object  # equal where nothing differs but wording and working
    events: tuple[Event, ...] = ()
    place: int | None = None  # of its first event, among the round's


def of_steps(events: Sequence[Event]) -> dict[Key, Result]:
    """What the GM's steps rolled in the open, or showed. The same dice always have the same key."""
    return {
        _dice_key(event): Result(
            event.who, (_outcome(event), [roll.faces for roll in event.rolls]), (event,), index
        )
        for index, event in enumerate(events)
        if event.rolls and "secret" not in event.facts
    }


def _dice_key(event: Event) -> Key:
    # Secret tests are numbered afresh in each round, and against each opponent.
    shown = (event.rolled_in(0), event.target) if "from_round" in event.facts else ()
    return "step", event.who, event.rolls[0].label.partition("/")[2], *shown


def of_play(events: Sequence[Event], first: int) -> dict[Key, Result]:
    """What came of the declarations, whose events begin at `first`."""
    lines: list[list[int]] = []
    for index in range(first, len(events)):
        if events[index].aside and lines:
            lines[-1].append(index)
        elif events[index].kind != "revealed":
            lines.append([index])
    found, times = {}, Counter[Key]()
    for line in lines:
        lead, *_rest = together = tuple(events[index] for index in line)
        key = (lead.who, lead.action, lead.blow) if lead.action else (lead.who, lead.kind)
        times[key] += 1
        found["line", *key, times[key]] = Result(lead.who, [*map(_outcome, together)], together, line[0])
    return found


def of_figures(ruleset: Ruleset, state: State) -> dict[Key, Result]:
    stored = ruleset.dump_state(state)
    return {
        ("figures", who): Result(who, _without_prose([condition, stored["effects"].get(who)]))
        for who, condition in stored["conditions"].items()
    }


def differing(before: Mapping[Key, Result], after: Mapping[Key, Result]) -> set[Key]:
    both = before.keys() & after.keys()
    return (before.keys() ^ after.keys()) | {key for key in both if before[key].outcome != after[key].outcome}


def _outcome(event: Event) -> object:
    facts = _without_prose(event.facts)
    if event.questions:
        facts.pop("passed", None)  # An answer sets the dice aside, even one that agrees with them.
    return event.kind, event.target, facts


def _without_prose(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: _without_prose(item)
            for key, item in value.items()
            if key not in PROSE and key not in WORKING
        }
    return [*map(_without_prose, value)] if isinstance(value, list) else value

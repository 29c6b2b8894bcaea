"""Finding the entry behind a published event, which says who made it happen and when."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from combat.models import Entry
from combat.state.agenda import in_force
from combat.state.payloads import Change, Started
from rules.engine.declarations import Decide, Object, Ruling
from rules.engine.state import Event
from rules.engine.steps import Correction, Join

Written = tuple[Entry, Any]  # a step or an action, and the entry that wrote it


class Authors:
    """Matches a round's events to its entries. It counts as it goes, so ask about events in their order."""

    def __init__(self, history: Sequence[Change]) -> None:
        self._history = in_force(history)
        self.steps = [(change.entry, step) for change in self._history for step in change.steps]
        self._asked: Counter[tuple[str, str]] = Counter()

    def of_correction(self, event: Event) -> Entry | None:
        return self._next("correction", event.who, self._of_kind(Correction))

    def of_dispute(self, event: Event) -> Entry | None:
        return self._next(
            event.kind, event.who, self._of_kind(Object if event.kind == "disputed" else Decide)
        )

    def of_ruling(self, event: Event, fields: Sequence[str]) -> list[Written]:
        """Each ruling on the event that changed any of these fields, or the reason for them alone."""
        found: list[Written] = []
        before: Any = None
        for entry, ruling in self._rulings(event):
            old = before or type(ruling)(who=ruling.who, action=ruling.action)
            changed = {name for name, value in ruling if value != getattr(old, name)} - {"blow", "reasons"}
            if (
                changed & set(fields)
                or (changed == {"reason"} and found)
                or (fields == ["reason"] and not found)
            ):
                # Several re-rolls for one reason are one item.
                found = [
                    each for each in found if (each[0].actor, each[1].reason) != (entry.actor, ruling.reason)
                ]
                found.append((entry, ruling))
            before = ruling
        return found

    def of_dice(self, events: Sequence[Event], index: int) -> Entry | None:
        lead = next((at for at in range(index, -1, -1) if not events[at].aside), index)
        event = events[lead]
        if "from_round" in event.facts:
            return None
        if event.action is not None:
            declared = [
                (change.entry, action)
                for change in self._history
                for each in change.declarations
                for action in each.actions
                if (each.who, action.id) == (event.who, event.action)
            ]
            with_dice = (each for each in (self._rulings(event), declared) if each and _has_dice(each[-1]))
            return _setter(next(with_dice, []), ["dice"])
        if self._history and isinstance(self._history[0].payload, Started):
            return self._history[0].entry
        if any(
            each.kind == "joined" and each.who == event.who for each in events[max(lead - 1, 0) : lead + 1]
        ):
            return self._next("join", event.who, self._of_kind(Join))
        called = [each for each in self.steps if _has_dice(each) and not isinstance(each[1], Ruling)]
        return self._next("dice", event.who, called)

    def _of_kind(self, kind: type) -> list[Written]:
        return [(entry, step) for entry, step in self.steps if isinstance(step, kind)]

    def _rulings(self, event: Event) -> list[Written]:
        about = (event.who, event.action, event.blow)
        return [
            (entry, step)
            for entry, step in self._of_kind(Ruling)
            if (step.who, step.action, step.blow) == about
        ]

    def _next(self, kind: str, who: str, steps: Sequence[Written]) -> Entry | None:
        theirs = [entry for entry, step in steps if step.about == who][self._asked[kind, who] :]
        self._asked[kind, who] += 1
        return theirs[0] if theirs else None


def _has_dice(written: Written) -> bool:
    return bool(getattr(written[1], "dice", None))


def _setter(edits: Sequence[Written], fields: Sequence[str]) -> Entry | None:
    """The entry that gave these fields their last values, ignoring later edits that only copied them."""
    setter = None
    for entry, written in reversed(edits):
        if any(getattr(written, name, None) != getattr(edits[-1][1], name, None) for name in fields):
            break
        setter = entry
    return setter

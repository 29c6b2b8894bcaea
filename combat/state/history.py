"""Entries in words, for GMs."""

from typing import Any

from combat.models import Entry
from core.messages import Message, joined, verbatim
from core.messages import gettext_lazy as _
from rules.engine.ruleset import Ruleset

Kind = Entry.Kind


def describe(ruleset: Ruleset, entry: Entry) -> Message:
    """What an entry that can be undone did."""
    data = entry.data
    match entry.kind:
        case Kind.DECLARE:
            return _("Orders: {names}", names=joined(each["who"] for each in data["declarations"]))
        case Kind.WITHDRAW:
            return _("Declaration withdrawn: {name}", name=data["who"])
        case Kind.ORDER:
            return _("Order of posts changed")
        case Kind.STEPS:
            return _steps(ruleset, data["steps"])
        case Kind.LOCK:
            return _("Round resolved")
        case Kind.UNLOCK:
            return _("Round opened again")
        case Kind.ADMIT:
            return _("Let in late: {name}", name=data["who"])
        case Kind.PUBLISH:
            return _("Round published")
    return _("Fight ended, and losses kept on the sheets") if data.get("sheets") else _("Fight ended")


def _steps(ruleset: Ruleset, steps: list[dict[str, Any]]) -> Message:
    kind = steps[0]["gm"]
    labels = {"ruling": _("Ruling"), "answer": _("Answer")}
    label = labels.get(kind) or getattr(ruleset.step_shapes[kind], "label")  # noqa: B009
    names = joined(step.get("who") or step["combatant"]["name"] for step in steps)
    return verbatim("{label}: {names}", label=label, names=names)

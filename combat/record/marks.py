"""The notices in a post that say whose part of a round was changed after its dice could be seen."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Literal

from pydantic import Field

from combat.models import Entry
from combat.state.agenda import Agenda, fold
from combat.state.alterations import Alteration
from combat.state.payloads import Change, is_secret_test, reveals_secret
from core.collation import by_name
from core.messages import Message, joined
from core.messages import gettext_lazy as _
from core.shapes import Shape, Title
from rules.engine import steps
from rules.engine.declarations import Ruling
from rules.engine.state import MAX_COMBATANTS, State

Kind = Entry.Kind
LINE_UP = (steps.Join, steps.Leave, steps.Return, steps.ChangeSide)


class Mark(Shape):
    kind: Literal["draft_seen", "dice_known", "reroll_withdrawn"]
    about: Annotated[list[Title], Field(max_length=MAX_COMBATANTS)]  # the ids of visible combatants


def marks_of(history: Sequence[Change], after: State, alterations: Sequence[Alteration] | None) -> list[Mark]:
    """The notices that a round needs, worked out from its entries. `after` is the state in which it ends."""
    visible = {who: one.public_name for who, one in after.combatants.items() if not one.hidden}
    final, found = fold(history), dict[str, Iterable[str]]()
    kinds = [entry.kind for entry, _payload in history]
    revealed = next((at for at, change in enumerate(history) if reveals_secret(change)), None)
    published = None if revealed is None else fold(history[:revealed])
    if after.posting and alterations is not None:
        # A draft can be changed freely, and a ruling says so on its line. That leaves a post made anew.
        if published and alterations:
            found["dice_known"] = _changed(published, final, visible, ())
    else:
        if Kind.LOCK in kinds[:revealed]:
            first_seen = fold(history[: kinds.index(Kind.LOCK)])
            found["draft_seen"] = _changed(first_seen, published or final, visible, LINE_UP)
        if published:
            found["dice_known"] = _changed(published, final, visible, (steps.Step,))
    # Where only figures changed, there is no line to say so.
    unsaid = {each.who for each in alterations or () if each.line is None and not each.was}
    stage = "dice_known" if published else "draft_seen"
    found[stage] = {*found.get(stage, ()), *unsaid}
    tried = _rerolled(step for change in history for step in change.steps)
    found["reroll_withdrawn"] = (tried - _rerolled(final.steps_in_force())) & visible.keys()
    ordered = {kind: sorted(ids, key=visible.__getitem__) for kind, ids in found.items()}
    return [Mark.model_validate({"kind": kind, "about": ids}) for kind, ids in ordered.items() if ids]


def notices(marks: Iterable[Mark], names: Mapping[str, str]) -> Iterator[Message]:
    for mark in marks:
        named = joined(by_name(names[who] for who in mark.about))
        yield {
            "draft_seen": _("Changed after the GM saw the draft: {names}.", names=named),
            "dice_known": _("Changed with the dice known: {names}.", names=named),
            "reroll_withdrawn": _("A re-roll was tried and withdrawn: {names}.", names=named),
        }[mark.kind]


def _rerolled(taken: Iterable[steps.Step]) -> set[str]:
    return {step.who for step in taken if isinstance(step, Ruling) and step.reroll}


def _changed(
    old: Agenda, new: Agenda, visible: Mapping[str, str], counted: tuple[type[steps.Step], ...]
) -> set[str]:
    def part(agenda: Agenda, who: str) -> Iterator[object]:
        declaration = agenda.declarations.get(who)
        yield declaration and {**declaration.dump(), "link": ""}
        for step in agenda.steps_in_force():
            if (
                step.about == who
                and isinstance(step, counted)
                and not (step.unannounced or is_secret_test(step))
            ):
                yield step.dump()

    both = old.declarations.keys() & new.declarations.keys() & visible.keys()
    before, after = ([who for who in agenda.declarations if who in both] for agenda in (old, new))
    moved = {who for who, was in zip(after, before, strict=True) if who != was}
    if (old.declarations, old.steps) == (new.declarations, new.steps):
        return moved
    return moved | {who for who in visible if list(part(old, who)) != list(part(new, who))}

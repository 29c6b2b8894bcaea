"""The GM's steps and rulings, and people's answers to the draft's questions."""

from collections.abc import Sequence
from typing import Any

from characters.access import Viewer
from characters.models import new_key
from combat.models import Entry, Fight
from combat.services import journal, rounds
from combat.state import agenda
from combat.state.open_round import DRAFT, Asked, OpenRound, audience_of
from core.errors import Refusal, Stale
from core.messages import gettext_lazy as _
from core.shapes import parse
from rules.engine.declarations import Answer, Ruling, faces_of
from rules.engine.script import impossible_dice
from rules.engine.steps import Correction, Join, Leave

# Two of these about one combatant both stand. Any other step replaces what its maker saw.
ADDITIVE = ("join", "effect", "lift", "leave", "reveal")


def take_step(viewer: Viewer, fight: Fight, step: Any, seen: str | None = None) -> None:
    """Any of the ruleset's `step_shapes`. `seen` is the revision of its `plan.subject_of`."""
    journal.require_gm(viewer)
    with journal.changing(fight) as open_round:
        key = journal.request_key(viewer, seen, step.dump())
        if not journal.repeated(open_round, key):
            add_steps(viewer, open_round, [step], seen, key)


def add_steps(
    viewer: Viewer, open_round: OpenRound, steps: Sequence[Any], seen: str | None, key: str
) -> None:
    """Write steps of one kind as one entry, at a table that is already locked."""
    steps = [_checked(open_round, step) for step in steps]
    stored = [step.dump() for step in steps]
    subject = agenda.subject_of(stored[0])
    if steps[0].gm in ADDITIVE or type(steps[0]) in open_round.ruleset.own_steps:
        journal.check_round(open_round, seen)
    else:
        journal.check_fresh(open_round, subject, seen)
    data = {"steps": stored}
    journal.write(
        open_round, viewer, Entry.Kind.STEPS, data, [subject, DRAFT], request=key, undoable=viewer.is_gm
    )
    # Playing the round with the step in it is the check: a refusal rolls the entry back.
    _check_dice(open_round, steps[0])
    if isinstance(steps[0], Join):
        keys = [step.combatant.character for step in steps if not step.combatant.npc]
        open_round.fight.cast.add(*open_round.fight.campaign.characters.filter(key__in=keys))
    if isinstance(steps[0], Leave):
        rounds.publish_if_due(open_round)


def _checked(open_round: OpenRound, step: Any) -> Any:
    if isinstance(step, Join):
        # A guessable id would let players work out a hidden combatant's dice.
        return step.model_copy(update={"combatant": step.combatant.model_copy(update={"id": new_key()})})
    open_round.state.find(step.who, "who")
    if isinstance(step, Ruling | Answer):
        _check_on_the_draft(open_round, step)
    overrides = isinstance(step, Correction) or (isinstance(step, Ruling) and step.overridden())
    if overrides and not step.reason:
        raise Refusal(_("Give a reason. The post will show it."), "reason")
    if isinstance(step, Correction) and not (step.figures or step.sheet):
        raise Refusal(_("Nothing was changed."))
    return step


def _check_on_the_draft(open_round: OpenRound, step: Ruling | Answer) -> None:
    if not open_round.locked:
        raise Stale(_("Resolve the round first."))
    about = (step.who, step.action, step.blow)
    events = [event for event in open_round.draft[0] if (event.who, event.action, event.blow) == about]
    if not events:
        raise Stale(_("That action is no longer in the draft."), "action")
    if isinstance(step, Answer):
        question = next(
            (each for event in events for each in event.questions if each.key == step.question), None
        )
        if question is None:
            raise Stale(_("That question is no longer open."), "question")
        options = open_round.ruleset.pose(question).options
        if options and step.value not in options:
            raise Refusal(_("Choose one of: {choices}.", choices=", ".join(options)), "value")


def _check_dice(open_round: OpenRound, step: Any) -> None:
    events, _state = open_round.draft
    entered = faces_of(getattr(step, "dice", None)) if isinstance(step, Ruling) else {}
    for refusal in filter(None, map(impossible_dice, events)):
        # Faces that were entered elsewhere must not block this ruling, which may be what mends them.
        if entered.get(str(refusal.problems[0].where[-1])):
            raise refusal


def adjust(
    viewer: Viewer, fight: Fight, about: dict[str, Any], changes: dict[str, Any], seen: str | None
) -> None:
    """Change some fields of the ruling on the blow that `about` names, and keep the rest."""
    journal.require_gm(viewer)
    with journal.changing(fight) as open_round:
        key = journal.request_key(viewer, seen, about, changes)
        if not journal.repeated(open_round, key):
            old = open_round.rulings.on(about["who"], about["action"], about["blow"]).dump()
            add_steps(
                viewer, open_round, [parse(open_round.ruleset.ruling_shape, old | about | changes)], seen, key
            )


def handle(open_round: OpenRound, asked: Asked) -> str:
    """A name for a question that gives nothing away, not even who is attacking."""
    return f"{open_round.dice.face(f'question/{asked.subject}', 16**12):x}"


def answer(viewer: Viewer, fight: Fight, question: str, value: str, seen: str | None = None) -> None:
    """Answer the question with this `handle`. A player can answer only the one that is put to them."""
    with journal.changing(fight) as open_round:
        key = journal.request_key(viewer, seen, question, value)
        if journal.repeated(open_round, key):
            return
        open_to_them = open_round.questions(audience_of(viewer, fight))
        asked = next((each for each in open_to_them if handle(open_round, each) == question), None)
        if asked is None:
            raise Stale(_("That question is no longer open."))
        event = open_round.draft[0][asked.line.index]
        about = {"who": event.who, "action": event.action, "blow": event.blow, "question": asked.question.key}
        add_steps(viewer, open_round, [parse(Answer, {**about, "value": value})], seen, key)

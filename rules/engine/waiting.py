"""What can happen to a blow while it waits: a ruling, a dispute and its decision, or lapsing."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.shapes import parse
from rules.engine.declarations import AboutABlow, Decide, Dispute, Object, Rulings
from rules.engine.pace import PostRules
from rules.engine.ruleset import Ruleset
from rules.engine.state import Event, Played, State, Waiting


def rules_of(ruleset: Ruleset) -> PostRules:
    assert ruleset.post_rules is not None, "only such a ruleset has a pace to choose"
    return ruleset.post_rules


def blows(state: State) -> tuple[Waiting, ...]:
    return state.posting.waiting if state.posting else ()


def blows_on(state: State, who: str) -> list[Waiting]:
    return [blow for blow in blows(state) if blow.target == who]


def is_about(step: AboutABlow, blow: Waiting) -> bool:
    return (step.who, step.action, step.blow) == (blow.who, blow.action, blow.blow)


def with_step(blow: Waiting, step: AboutABlow) -> Waiting:
    """A later ruling replaces an earlier one, and a later answer one to the same question."""
    new = step.dump()
    kept = (old for old in blow.steps if (old["gm"], old.get("question")) != (step.gm, new.get("question")))
    return replace(blow, steps=(*kept, new))


def rule(state: State, step: AboutABlow) -> State:
    """Keep a ruling or an answer with the waiting blow that it is about, if there is one."""
    return _changed(state, lambda blow: is_about(step, blow), lambda blow: with_step(blow, step))


def rulings_on(ruleset: Ruleset, waiting: Iterable[Waiting]) -> Rulings:
    kept = (ruleset.parse_step(step | {"action": blow.action}) for blow in waiting for step in blow.steps)
    return Rulings(ruleset.no_ruling, kept)


def lapse(ruleset: Ruleset, state: State) -> Played:
    """Drop the blows that wait on someone who has left, or stopped fighting."""

    def stands(blow: Waiting) -> bool:
        return not state.combatants[blow.target].left and ruleset.is_fighting(state.conditions[blow.target])

    lapsed = [blow for blow in blows(state) if not stands(blow)]
    if not lapsed:
        return [], state
    events = [rules_of(ruleset).announce(blow)._replace(kind="lapsed") for blow in lapsed]
    return events, state.with_posting(waiting=tuple(filter(stands, blows(state))))


def find(state: State, who: str, place: int) -> Waiting:
    """The blow at this place, from 1, among those that wait on someone."""
    theirs = blows_on(state, who)
    if not 1 <= place <= len(theirs):
        raise Refusal(_("No such blow is waiting."), "blow")
    return theirs[place - 1]


def dispute(ruleset: Ruleset, state: State, step: Object) -> Played:
    blow = find(state, step.who, step.blow)
    if blow.dispute is not None:
        raise Refusal(_("This blow has been disputed already."), "blow")
    asked = _terms(ruleset, blow, step)
    if not asked.modifiers and asked.severity is None:
        raise Refusal(_("Strike out a modifier, or give another severity."))
    if not asked.reason:
        raise Refusal(_("Give a reason. The post will show it."), "reason")
    return _told(ruleset, state, blow, "disputed", dispute=asked.dump())


def decide(ruleset: Ruleset, state: State, step: Decide) -> Played:
    blow = find(state, step.who, step.blow)
    if not blow.is_disputed:
        raise Refusal(_("This blow is not in dispute."), "blow")
    claims = rules_of(ruleset).claims(blow)
    terms = {
        "referee": step,
        "attacker": parse(Dispute, blow.dispute),
        "defender": Dispute(),
        "deadline": Dispute(modifiers=tuple(claims.modifiers), severity=claims.usual_severity),
    }[step.by]
    settled = _terms(ruleset, blow, terms).dump() | {"reason": step.reason}
    return _told(ruleset, state, blow, "decided", decision=settled, decided_by=step.by)


def _terms(ruleset: Ruleset, blow: Waiting, given: Dispute) -> Dispute:
    """What `given` would change of the blow's claims."""
    claims = rules_of(ruleset).claims(blow)
    for place, name in enumerate(given.modifiers):
        if name not in claims.modifiers:
            raise Refusal(_('The attacker has not claimed "{name}".', name=name), "modifiers", place)
    severity = None if str(given.severity) == claims.severity.value else given.severity
    return Dispute(modifiers=tuple(dict.fromkeys(given.modifiers)), severity=severity, reason=given.reason)


def _told(ruleset: Ruleset, state: State, blow: Waiting, kind: str, **changes: Any) -> Played:
    def is_of_its_action(other: Waiting) -> bool:
        return (other.who, other.action, other.target) == (blow.who, blow.action, blow.target)

    facts = rules_of(ruleset).announce(replace(blow, **changes)).facts
    # The defender is its subject, so that it is public even where the attacker is unseen.
    event = Event(kind, blow.target, blow.who, {**facts, "hostile": False})
    return [event], _changed(state, is_of_its_action, lambda other: replace(other, **changes))


def _changed(state: State, chosen: Callable[[Waiting], bool], change: Callable[[Waiting], Waiting]) -> State:
    if not any(map(chosen, blows(state))):
        return state
    return state.with_posting(waiting=tuple(change(blow) if chosen(blow) else blow for blow in blows(state)))

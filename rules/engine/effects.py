"""Putting effects on combatants and lifting them, by the GM's step or by a ruleset's own actions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from core.errors import Refusal
from core.messages import Message, joined, signed
from core.messages import gettext_lazy as _
from rules.engine import steps
from rules.engine.ruleset import Ruleset
from rules.engine.state import MAX_EFFECTS, Effect, Event, Played, State

AGAIN = {
    "shorter": _("already in force, and the longer one stands"),
    "longer": _("already in force, and now lasts longer"),
    "same": _("already in force"),
}


class Added(NamedTuple):
    """All that someone now bears, and what an event says of the effect that was added."""

    borne: tuple[Effect, ...]
    facts: dict[str, Any]
    figures: dict[str, Any] | None = None


def add(borne: Sequence[Effect], new: Effect) -> Added:
    """Nobody bears an effect twice: of two, the later end and the stronger modifier stand."""
    old = next((each for each in borne if each.name.casefold() == new.name.casefold()), None)
    if old is None:
        return Added((*borne, new), {"until": new.until})
    until = None if old.until is None or new.until is None else max(old.until, new.until)
    modifier = max(new.modifier, old.modifier, key=abs)
    again = "same" if old.until == new.until else "shorter" if until == old.until else "longer"
    merged = (*(each for each in borne if each is not old), Effect(new.name, until, modifier))
    if old.secret:
        return Added(merged, {"until": until})
    return Added(
        merged,
        {"until": until, "again": again},
        None if old.modifier == new.modifier else {"modifier": modifier},
    )


def repeated(event: Event) -> Message | None:
    """What came of adding an effect that was in force already."""
    if "again" not in event.facts:
        return None
    told = [AGAIN[event.facts["again"]]]
    if event.figures:
        told.append(_("the stronger modifier stands: {modifier}", modifier=signed(event.figures["modifier"])))
    return joined(told, "; ")


def is_note(ruleset: Ruleset, state: State, effect: Effect) -> bool:
    """Whether an effect changes no figure."""
    return not effect.modifier and ruleset.effect_called(state, effect.name) != effect.name


def put(ruleset: Ruleset, state: State, step: steps.PutEffect) -> Played:
    name = ruleset.effect_called(state, step.name) or step.name
    rounds = step.rounds or ruleset.effect_length(state, name)
    # An older fight may hold this effect as a mere note, whose length must not pass to the real one.
    stale = [each for each in _called(ruleset, state, step.who, name) if _is_stale(ruleset, state, each)]
    borne = [each for each in state.effects.get(step.who, ()) if each not in stale]
    added = add(borne, Effect(name, rounds and state.round + rounds - 1, step.modifier))
    if len(added.borne) > max(MAX_EFFECTS, len(borne)):
        raise Refusal(_("There are too many. The limit is {limit}.", limit=MAX_EFFECTS), "name")
    event = Event("effect", step.who, None, {"name": name, **added.facts}, added.figures)
    return [event], _with_effects(state, step.who, added.borne)


def lift(ruleset: Ruleset, state: State, step: steps.LiftEffect) -> Played:
    """End an effect. If they bear none of that name, nothing happens and nothing is announced."""
    who, name = step.who, ruleset.effect_called(state, step.name) or step.name
    ended, condition = _called(ruleset, state, who, name), ruleset.relieved(state, who, name)
    if not ended and condition == state.conditions[who]:
        return [], state
    kept = tuple(each for each in state.effects.get(who, ()) if each not in ended)
    event = Event("effect_ended", who, None, {"name": ended[0].name if ended else name})
    return [event], _with_effects(state.with_condition(who, condition), who, kept)


def _called(ruleset: Ruleset, state: State, who: str, name: str) -> list[Effect]:
    return [
        each
        for each in state.effects.get(who, ())
        if (ruleset.effect_called(state, each.name) or each.name).casefold() == name.casefold()
    ]


def _is_stale(ruleset: Ruleset, state: State, effect: Effect) -> bool:
    return ruleset.effect_called(state, effect.name) not in (None, effect.name)


def _with_effects(state: State, who: str, borne: tuple[Effect, ...]) -> State:
    effects = {**state.effects, who: borne}
    return replace(state, effects={bearer: theirs for bearer, theirs in effects.items() if theirs})

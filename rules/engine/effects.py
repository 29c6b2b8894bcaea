"""Putting effects on combatants, and lifting them."""

from dataclasses import replace

from core.errors import Refusal
from core.messages import gettext_lazy as _
from rules.engine import steps
from rules.engine.ruleset import Ruleset
from rules.engine.state import MAX_EFFECTS, Effect, Event, Played, State


def put(ruleset: Ruleset, state: State, step: steps.PutEffect) -> Played:
    others = _other_effects(state, step.who, step.name)
    if len(others) >= MAX_EFFECTS:
        raise Refusal(_("There are too many. The limit is {limit}.", limit=MAX_EFFECTS), "name")
    rounds = step.rounds or ruleset.effect_length(state, step.name)
    effect = Effect(step.name, rounds and state.round + rounds - 1, step.modifier)
    event = Event("effect", step.who, None, {"name": effect.name, "until": effect.until})
    return [event], _with_effects(state, step.who, (*others, effect))


def lift(ruleset: Ruleset, state: State, step: steps.LiftEffect) -> Played:
    event = Event("effect_ended", step.who, None, {"name": step.name})
    return [event], _with_effects(state, step.who, _other_effects(state, step.who, step.name))


def _other_effects(state: State, who: str, name: str) -> tuple[Effect, ...]:
    return tuple(effect for effect in state.effects.get(who, ()) if effect.name != name)


def _with_effects(state: State, who: str, borne: tuple[Effect, ...]) -> State:
    effects = {**state.effects, who: borne}
    return replace(state, effects={bearer: theirs for bearer, theirs in effects.items() if theirs})

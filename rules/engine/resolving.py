"""The one engine. The tracker, the API, fight scripts and forecasts all play rounds through it."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from core.errors import Refusal, within
from core.messages import gettext_lazy as _
from core.shapes import Shape, parse
from rules.engine import steps
from rules.engine.declarations import Answer, Declaration, Ruling, Rulings
from rules.engine.dice import Dice, KeyedDice
from rules.engine.ruleset import Ruleset
from rules.engine.state import MAX_COMBATANTS, MAX_EFFECTS, Combatant, Effect, Event, State

Played = tuple[list[Event], State]


def begin(
    ruleset: Ruleset, options: Shape, house: Shape, entrants: Iterable[steps.Entrant], dice: Dice
) -> Played:
    """The state in which a fight opens. `dice` are the first round's."""
    state: State = State(1, options, house, {}, {}, {})
    events: list[Event] = []
    for index, entrant in enumerate(entrants):
        with within("combatants", index):
            rolled, state = _join(ruleset, state, entrant, dice)
        events += rolled
    return events, state


def check(ruleset: Ruleset, state: State, declaration: Declaration) -> None:
    """Refuse a declaration that names a stranger or breaks one of the ruleset's limits."""
    state.find(declaration.who, "who")
    for where, name in declaration.named():
        state.find(name, *where)
    ruleset.check(state, declaration)


def take_steps(ruleset: Ruleset, state: State, taken_steps: Iterable[Any], dice: Dice) -> Played:
    events: list[Event] = []
    taken: Counter[str] = Counter()
    for step in taken_steps:
        happened, state = take_step(ruleset, state, step, taken, dice)
        events += happened
    return events, state


def take_step(ruleset: Ruleset, state: State, step: Any, taken: Counter[str], dice: Dice) -> Played:
    """Apply one of the GM's steps. `taken` counts the ruleset's own steps so far, which labels their dice."""
    if isinstance(step, steps.Join):
        with within("combatant"):
            rolled, state = _join(ruleset, state, step.combatant, dice)
        return [Event("joined", step.combatant.name, None, {"side": step.combatant.side}), *rolled], state
    who = state.find(step.who, "who").name
    match step:
        case Ruling() | Answer():
            return [], state
        case steps.Leave():
            events = [] if state.combatants[who].left else [Event("left", who, None, {"reason": step.reason})]
            return events, _with(state, who, left=True)
        case steps.Reveal():
            events = [Event("revealed", who, None, {})] if state.combatants[who].hidden else []
            return events, _with(state, who, hidden=False)
        case steps.Veil():
            return [], _with(state, who, veiled=step.veiled)
        case steps.Position():
            return [], _with(state, who, position=step.position)
        case steps.Correction():
            return _correct(ruleset, state, step)
        case steps.PutEffect():
            others = _other_effects(state, who, step.name)
            if len(others) >= MAX_EFFECTS:
                raise Refusal(_("There are too many. The limit is {limit}.", limit=MAX_EFFECTS), "name")
            rounds = step.rounds or ruleset.effect_length(state, step.name)
            effect = Effect(step.name, rounds and state.round + rounds - 1, step.modifier)
            event = Event("effect", who, None, {"name": effect.name, "until": effect.until})
            return [event], _with_effects(state, who, (*others, effect))
        case steps.LiftEffect():
            event = Event("effect_ended", who, None, {"name": step.name})
            return [event], _with_effects(state, who, _other_effects(state, who, step.name))
    taken[who] += 1
    return ruleset.take_step(state, step, taken[who], dice)


def resolve(
    ruleset: Ruleset, state: State, declarations: Sequence[Declaration], rulings: Rulings, dice: Dice
) -> Played:
    """Play one round from a state in which the GM's steps have been taken."""
    events, state = ruleset.resolve(state, declarations, rulings, dice)
    if rulings.given:
        events = [_marked(event, rulings) for event in events]
    if hidden := {name for name, combatant in state.combatants.items() if combatant.hidden}:
        events, state = _reveal_attackers(events, state, hidden, rulings)
    effects = {}
    for name, borne in state.effects.items():
        ended = [effect for effect in borne if effect.ends_by(state.round)]
        if not state.combatants[name].left:
            events += [Event("effect_ended", name, None, {"name": effect.name}) for effect in ended]
        if len(ended) < len(borne):
            effects[name] = tuple(effect for effect in borne if not effect.ends_by(state.round))
    return events, State(
        state.round + 1, state.options, state.house, state.combatants, state.conditions, effects
    )


def rehearse(ruleset: Ruleset, state: State, declarations: Sequence[Declaration]) -> Played:
    """Play a round in which every attack misses, to learn its costs and odds without the real dice."""
    all_miss = Rulings(ruleset.no_ruling.model_copy(update={"result": "miss"}))
    return ruleset.resolve(state, declarations, all_miss, KeyedDice("rehearsal"))


def figures_of(ruleset: Ruleset, condition: object) -> Shape:
    shape = ruleset.figures_shape
    return shape.model_construct(**{name: getattr(condition, name) for name in shape.model_fields})


def _join(ruleset: Ruleset, state: State, entrant: steps.Entrant, dice: Dice) -> Played:
    name = entrant.name
    if name in state.combatants:
        raise Refusal(_('The name "{name}" is taken in this fight.', name=name), "name")
    if len(state.combatants) >= MAX_COMBATANTS:
        raise Refusal(_("A fight holds at most {limit} combatants.", limit=MAX_COMBATANTS))
    key = entrant.id or hashlib.sha256(name.encode()).hexdigest()[:10]
    if any(other.id == key for other in state.combatants.values()):
        raise Refusal(_("Two combatants have the same id."), "id")
    with within("sheet"):
        entrant.sheet.check(state.house)
    combatant = Combatant(
        key,
        name,
        entrant.side,
        entrant.sheet,
        npc=entrant.npc,
        hidden=entrant.hidden,
        veiled=entrant.veiled,
        character=entrant.character,
    )
    with within("start"):
        events, condition = ruleset.enter(state, combatant, entrant.start, dice)
    combatants, conditions = {**state.combatants, name: combatant}, {**state.conditions, name: condition}
    return events, replace(state, combatants=combatants, conditions=conditions)


def _correct(ruleset: Ruleset, state: State, step: steps.Correction) -> Played:
    name = step.who
    old_sheet, old_figures = state.combatants[name].sheet, figures_of(ruleset, state.conditions[name])
    with within("sheet"):
        sheet = parse(ruleset.sheet_shape, {**old_sheet.dump(), **step.sheet})
        sheet.check(state.house)
    with within("figures"):
        figures = parse(ruleset.figures_shape, {**old_figures.dump(), **step.figures})
    called_for = ruleset.settle(state, name).status
    condition = replace(state.conditions[name], **{key: getattr(figures, key) for key in step.figures})
    state = replace(_with(state, name, sheet=sheet), conditions={**state.conditions, name: condition})
    settled = ruleset.settle(state, name)
    # A status that the GM set by hand holds until the figures call for something new.
    if "status" in step.figures or settled.status == called_for:
        settled = replace(settled, status=condition.status)
    changes = {
        "figures": _changed(old_figures, figures_of(ruleset, settled)),
        "sheet": _changed(old_sheet, sheet),
    }
    event = Event("correction", name, None, {"reason": step.reason}, changes)
    return [event], replace(state, conditions={**state.conditions, name: settled})


def _changed(old: Shape, new: Shape) -> list[list[Any]]:
    before, after = old.dump(), new.dump()
    return [[key, before[key], value] for key, value in after.items() if value != before[key]]


def _with(state: State, name: str, **changes: Any) -> State:
    return replace(state, combatants={**state.combatants, name: replace(state.combatants[name], **changes)})


def _other_effects(state: State, who: str, name: str) -> tuple[Effect, ...]:
    return tuple(effect for effect in state.effects.get(who, ()) if effect.name != name)


def _with_effects(state: State, who: str, borne: tuple[Effect, ...]) -> State:
    effects = {**state.effects, who: borne}
    return replace(state, effects={name: effects[name] for name in effects if effects[name]})


def _marked(event: Event, rulings: Rulings) -> Event:
    """Note on an event that the GM had a hand in it."""
    ruling = rulings.given.get((event.who, event.action, event.blow))
    if ruling is None or event.aside or ruling.model_fields_set <= {"gm", "who", "action", "blow"}:
        return event
    ruled = {"overridden": ruling.overridden(), "reason": ruling.reason}
    return event._replace(facts={**event.facts, "ruled": ruled})


def _reveal_attackers(events: list[Event], state: State, hidden: set[str], rulings: Rulings) -> Played:
    unseen = {ruling.who for ruling in rulings.given.values() if ruling.unseen}
    shown = []
    for event in events:
        attacks = event.kind == "attack" or event.facts.get("hostile")
        if attacks and event.who in hidden and event.who not in unseen:
            hidden.remove(event.who)
            shown.append(Event("revealed", event.who, None, {}))
            state = _with(state, event.who, hidden=False)
        shown.append(event)
    return shown, state

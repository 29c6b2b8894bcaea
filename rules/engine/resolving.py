"""Starts a fight and plays its rounds, for the tracker, the API, fight scripts and forecasts alike."""

from collections.abc import Iterable, Sequence

from core.errors import within
from core.shapes import Shape
from rules.engine import secrecy, steps
from rules.engine.declarations import Declaration, Rulings
from rules.engine.dice import Dice, KeyedDice
from rules.engine.references import references
from rules.engine.ruleset import Ruleset
from rules.engine.state import Combatant, Effect, Event, Played, State
from rules.engine.stepping import join


def begin(
    ruleset: Ruleset, options: Shape, house: Shape, entrants: Iterable[steps.Entrant], dice: Dice
) -> Played:
    """The state in which a fight opens. `dice` are the first round's."""
    state: State = State(1, options, house, {}, {}, {})
    events: list[Event] = []
    for index, entrant in enumerate(entrants):
        with within("combatants", index):
            rolled, state = join(ruleset, state, entrant, dice)
        events += rolled
    return events, state


def check(ruleset: Ruleset, state: State, declaration: Declaration) -> None:
    """Refuse a declaration that names a stranger or breaks one of the ruleset's limits."""
    for where, who in references(declaration):
        state.find(who, *where)
    ruleset.check(state, declaration)


def resolve(
    ruleset: Ruleset, state: State, declarations: Sequence[Declaration], rulings: Rulings, dice: Dice
) -> Played:
    """Play one round from a state in which the GM's steps have been taken."""
    secret_tests = state.secret_tests
    events, state = ruleset.resolve(state, declarations, rulings, dice)
    if rulings.given or rulings.on_behalf:
        events = [_marked(event, rulings) for event in events]
    if hidden := {who for who, combatant in state.combatants.items() if combatant.hidden}:
        events, state = _reveal_attackers(events, state, hidden, rulings)
    effects = {}
    for who, borne in state.effects.items():
        ended = [effect for effect in borne if effect.ends_by(state.round)]
        if not state.combatants[who].left:
            events += [_ending(state.combatants[who], effect) for effect in ended]
        if len(ended) < len(borne):
            effects[who] = tuple(effect for effect in borne if not effect.ends_by(state.round))
    for one in state.combatants.values():
        if one.began_hidden != one.hidden:
            state = state.with_combatant(one.id, began_hidden=one.hidden)
    return events, State(
        state.round + 1, state.options, state.house, state.combatants, state.conditions, effects, secret_tests
    )


def _ending(bearer: Combatant, effect: Effect) -> Event:
    event = Event("effect_ended", bearer.id, None, {"name": effect.name})
    return secrecy.marked(event, secrecy.about(bearer)) if effect.secret else event


def rehearse(ruleset: Ruleset, state: State, declarations: Sequence[Declaration]) -> Played:
    """Play a round in which every attack misses, to learn its costs and odds without the real dice."""
    all_miss = Rulings(ruleset.no_ruling.model_copy(update={"result": "miss"}))
    return ruleset.resolve(state, declarations, all_miss, KeyedDice("rehearsal"))


def _marked(event: Event, rulings: Rulings) -> Event:
    """Note on an event that the GM ruled on it, or answered for a player."""
    about, facts = (event.who, event.action, event.blow), dict(event.facts)
    if event.aside:
        return event
    ruling = rulings.given.get(about)
    if ruling and not ruling.model_fields_set <= {"gm", "who", "action", "blow"}:
        facts["ruled"] = {"overridden": ruling.overridden(), "reason": ruling.reason}
        if ruling.reasons:
            facts["ruled"]["reasons"] = ruling.reasons
    if keys := [each.key for each in event.questions if each.key in rulings.on_behalf.get(about, ())]:
        facts["on_behalf"] = keys
    return event._replace(facts=facts)


def _reveal_attackers(events: list[Event], state: State, hidden: set[str], rulings: Rulings) -> Played:
    unseen = {ruling.who for ruling in rulings.given.values() if ruling.unseen}
    shown = []
    for event in events:
        attacks = event.kind == "attack" or event.facts.get("hostile")
        if attacks and event.who in hidden and event.who not in unseen:
            hidden.remove(event.who)
            shown.append(Event("revealed", event.who, None, {}))
            state = state.with_combatant(event.who, hidden=False)
        shown.append(event)
    return shown, state

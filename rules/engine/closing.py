"""What the engine adds to a ruleset's play in either pace: marks, reveals, and the end of a round."""

from collections.abc import Iterable
from dataclasses import replace

from rules.engine import secrecy
from rules.engine.declarations import Rulings
from rules.engine.state import Combatant, Effect, Event, Played, State


def marked(events: list[Event], rulings: Rulings) -> list[Event]:
    """Note on each event that the GM ruled on it, or answered for a player."""
    return [_marked(event, rulings) for event in events] if rulings.steps else events


def _marked(event: Event, rulings: Rulings) -> Event:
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


def reveal_attackers(events: Iterable[Event], state: State, rulings: Rulings) -> Played:
    unseen = {ruling.who for ruling in rulings.given.values() if ruling.unseen}
    shown = []
    for event in events:
        attacks = event.kind == "attack" or event.facts.get("hostile")
        if attacks and state.combatants[event.who].hidden and event.who not in unseen:
            shown.append(Event("revealed", event.who, None, {}))
            state = state.with_combatant(event.who, hidden=False)
        shown.append(event)
    return shown, state


def end_move(state: State) -> State:
    for one in state.combatants.values():
        if one.began_hidden != one.hidden:
            state = state.with_combatant(one.id, began_hidden=one.hidden)
    return state


def end_round(state: State) -> Played:
    """End the effects that have run out, and count the round on."""
    events, effects = [], {}
    # In the order of joining, since PostgreSQL does not keep the order of the effects' keys.
    for who, borne in ((who, state.effects[who]) for who in state.combatants if who in state.effects):
        ended = [effect for effect in borne if effect.ends_by(state.round)]
        if not state.combatants[who].left:
            events += [_ending(state.combatants[who], effect) for effect in ended]
        if len(ended) < len(borne):
            effects[who] = tuple(effect for effect in borne if not effect.ends_by(state.round))
    return events, replace(state, round=state.round + 1, effects=effects)


def _ending(bearer: Combatant, effect: Effect) -> Event:
    event = Event("effect_ended", bearer.id, None, {"name": effect.name})
    return secrecy.marked(event, secrecy.about(bearer)) if effect.secret else event

"""What a round's steps add up to. A change that a later step of the round took back is left out."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from rules.engine.state import FLED, Combatant, Event, State


def summed_up(
    events: Sequence[Event],
    opening: State,
    state: State,
    before: Mapping[str, Combatant],
    altered: Collection[str],
) -> list[Event]:
    """The events worth telling, of all that the steps from `opening` to `state` made.

    `before` has everyone as the round opened, or as they joined in it. `altered` were changed while hidden.
    """
    everyone = state.combatants
    in_sight = [one for one in opening.present() if not one.hidden]
    # Someone who comes back changed is not told as the one who went.
    gone = {one.id: one.public_name for one in in_sight if everyone[one.id].hidden or one.id in altered}
    told = [event for one in in_sight if one.id not in gone for event in _news(one, everyone[one.id])]
    to_reveal = {
        who for who, one in before.items() if (one.hidden or who in gone) and not everyone[who].hidden
    }

    def came_or_went(who: str) -> bool:
        had_fled = who in opening.conditions and opening.conditions[who].status == FLED
        is_back = had_fled and state.conditions[who].status != FLED
        return is_back or before[who].left != everyone[who].left

    for event in events:
        event = _as_known(event, gone)
        match event.kind:
            case "joined":
                told.append(event._replace(facts={**event.facts, "side": everyone[event.who].side}))
            case "vanished" if event.who in gone:
                told.append(event._replace(facts={**event.facts, "was": gone.pop(event.who)}))
            case "revealed" if event.who in to_reveal:
                to_reveal.remove(event.who)
                told.append(event)
            case "vanished" | "revealed":
                pass
            case "left" | "returned" if not came_or_went(event.who):
                pass
            case _:
                told.append(event)
    return told


def _as_known(event: Event, names: Mapping[str, str]) -> Event:
    """What players saw of someone before they hid stays in sight, under the name that they had."""
    known_as = {role: names[who] for role, who in event.roles.items() if who in names}
    return event._replace(facts={**event.facts, "known_as": known_as}) if known_as else event


def _news(was: Combatant, now: Combatant) -> Iterator[Event]:
    """The events for a change of name or side, in someone whom players can see."""
    names = {"was": was.public_name, "now": now.public_name}
    if was.public_name != now.public_name:
        yield Event("unmasked" if was.mask and not now.mask else "renamed", now.id, None, names)
    if was.side != now.side:
        yield Event("changed_side", now.id, None, {"side": now.side})

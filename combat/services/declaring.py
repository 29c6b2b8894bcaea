"""Declarations: by players for their own characters, and by the GM for anyone."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied

from characters.access import Viewer
from combat.models import Entry, Fight
from combat.services import journal, rounds
from combat.state.open_round import DRAFT, OpenRound, audience_of
from core.errors import Refusal, Stale
from core.messages import gettext_lazy as _
from core.shapes import Shape, asked, gm_fields, parse
from rules.engine import resolving
from rules.engine.audience import Audience, known_state
from rules.engine.declarations import Declaration

Kind = Entry.Kind


def subject(name: str) -> str:
    return f"declaration:{name}"


def declare(
    viewer: Viewer, fight: Fight, declaration: Declaration, seen: str | None = None, also: Sequence[str] = ()
) -> None:
    """Make or replace a declaration. The GM can give the same one to those named in `also`."""
    with journal.changing(fight) as open_round:
        key = journal.request_key(viewer, seen, declaration.dump(), also)
        if not journal.repeated(open_round, key):
            _check_right(viewer, open_round, declaration.who)
            journal.check_fresh(open_round, subject(declaration.who), seen)
            copies = [
                declaration.model_copy(update={"who": name}) for name in also if name != declaration.who
            ]
            _store(viewer, open_round, [declaration, *copies], key)


def attack(viewer: Viewer, fight: Fight, names: Sequence[str], target: str, seen: str | None = None) -> None:
    """Give each of `names` their usual attack on `target`. `seen` need only be of this round.

    A player's character who has declared keeps that: the GM's page may not have shown it yet.
    """
    journal.require_gm(viewer)
    with journal.changing(fight) as open_round:
        journal.check_round(open_round, seen)
        ruleset, orders = open_round.ruleset, []
        for name in names:
            _check_right(viewer, open_round, name)
            kept = open_round.agenda.declarations.get(name, {})
            if name != target and (open_round.state.combatants[name].npc or not kept):
                order = {"who": name, "actions": ruleset.usual_attack(open_round.state, name, target)}
                orders.append(parse(ruleset.declaration_shape, kept | order))
        _store(viewer, open_round, orders)


def repeat(viewer: Viewer, fight: Fight, names: Sequence[str], seen: str | None = None) -> list[str]:
    """Declare last round's actions for those of `names` who have not declared. Returns who was left out."""
    with journal.changing(fight) as open_round:
        journal.check_round(open_round, seen)
        for name in names:
            _check_right(viewer, open_round, name)
        audience = audience_of(viewer, fight)
        found = {
            name: last_again(open_round, audience, name)
            for name in names
            if name not in open_round.agenda.declarations
        }
        _store(viewer, open_round, [declaration for declaration in found.values() if declaration])
        return [name for name, declaration in found.items() if not declaration]


def last_again(open_round: OpenRound, audience: Audience, name: str) -> Declaration | None:
    """Last round's declaration without its dice and link, if it still makes sense."""
    ruleset, state = open_round.ruleset, known_state(audience, open_round.state)
    old = next((each for each in open_round.last.declarations if each["who"] == name), None)
    if old is None:
        return None
    actions = [_players_part(ruleset.action_shapes[action["do"]], action) for action in old["actions"]]
    try:
        declaration = parse(ruleset.declaration_shape, {"who": name, "actions": actions})
        resolving.check(ruleset, state, declaration)
    except Refusal:
        return None
    targets = [state.combatants[target] for _where, target in declaration.named()]
    standing = all(not one.left and ruleset.is_fighting(state.conditions[one.name]) for one in targets)
    return declaration if standing else None


def withdraw(viewer: Viewer, fight: Fight, name: str, seen: str | None = None) -> None:
    with journal.changing(fight) as open_round:
        _check_right(viewer, open_round, name)
        if name in open_round.agenda.declarations:
            journal.check_fresh(open_round, subject(name), seen)
            journal.write(
                open_round,
                viewer,
                Kind.WITHDRAW,
                {"who": name},
                [subject(name), DRAFT],
                undoable=viewer.is_gm,
            )


def reorder(viewer: Viewer, fight: Fight, names: Sequence[str], seen: str | None = None) -> None:
    """Put these declarations first, in this order. Any others follow as they stood."""
    journal.require_gm(viewer)
    with journal.changing(fight) as open_round:
        for index, name in enumerate(names):
            open_round.state.find(name, "names", index)
        if list(names) != list(open_round.agenda.declarations):
            journal.check_fresh(open_round, "order", seen)
            journal.write(
                open_round, viewer, Kind.ORDER, {"names": list(names)}, ["order", DRAFT], undoable=True
            )


def _check_right(viewer: Viewer, open_round: OpenRound, name: str) -> None:
    audience = audience_of(viewer, open_round.fight)
    combatant = known_state(audience, open_round.state).find(name, "who")
    if not (audience.is_gm or audience.plays(combatant)):
        raise PermissionDenied
    if combatant.left:
        raise Refusal(_("{name} has left the fight.", name=name), "who")
    if not (audience.is_gm or open_round.open_to(name)):
        raise Stale(_("The GM is resolving this round. Ask them to let you in late."))


def _store(viewer: Viewer, open_round: OpenRound, declarations: Sequence[Declaration], key: str = "") -> None:
    state = known_state(audience_of(viewer, open_round.fight), open_round.state)
    changed = []
    for declaration in declarations:
        _check_right(viewer, open_round, declaration.who)
        if not viewer.is_gm and (where := next(gm_fields(declaration), None)):
            raise Refusal(_("Only the GM can set this."), *where)
        if not viewer.is_gm:
            declaration = _with_waivers(open_round, declaration)
        resolving.check(open_round.ruleset, state, declaration)
        stored = _with_ids(open_round, declaration, keep_gms_part=not viewer.is_gm)
        if stored != open_round.agenda.declarations.get(declaration.who):
            changed.append(stored)
    if not changed:
        return
    names = [each["who"] for each in changed]
    # Undo never takes a player's declaration away, even one that the GM typed for them.
    undoable = all(state.combatants[name].npc for name in names)
    subjects = [*map(subject, names), DRAFT]
    journal.write(
        open_round, viewer, Kind.DECLARE, {"declarations": changed}, subjects, request=key, undoable=undoable
    )
    rounds.resume(open_round)
    rounds.publish_if_due(open_round)


def _with_waivers(open_round: OpenRound, declaration: Declaration) -> Declaration:
    """What the GM set on a whole declaration holds for as long as its player keeps the same deeds."""
    old, new = open_round.agenda.declarations.get(declaration.who), declaration.dump()
    if old is None or [*map(_deed, old["actions"])] != [*map(_deed, new["actions"])]:
        return declaration
    shape = type(declaration)
    return parse(shape, new | {key: old[key] for key, ask in asked(shape).items() if ask.gm_only})


def _with_ids(open_round: OpenRound, declaration: Declaration, keep_gms_part: bool) -> dict[str, Any]:
    """An action that is still the same deed at the same target keeps its id, and so its rulings."""
    stored = declaration.dump()
    earlier = list(open_round.agenda.declarations.get(declaration.who, {}).get("actions", ()))
    every = (each for entry in open_round.entries for each in entry.data.get("declarations", ()))
    used = [action["id"] for each in every if each["who"] == declaration.who for action in each["actions"]]
    newest = max(used, default=0)
    claimed = {action["id"] for action in stored["actions"]}
    for action in stored["actions"]:
        alike = [old for old in earlier if _deed(old) == _deed(action)]
        match = next((old for old in alike if old["id"] == action["id"]), None)
        match = match or next((old for old in alike if old["id"] not in claimed), None)
        if match is None:
            newest = action["id"] = newest + 1
            continue
        earlier.remove(match)
        action["id"] = match["id"]
        if keep_gms_part:
            action |= {
                key: match[key]
                for key, ask in asked(open_round.ruleset.action_shapes[action["do"]]).items()
                if ask.gm_only
            }
    return stored


def _deed(action: dict[str, Any]) -> tuple[object, ...]:
    return action["do"], action.get("target"), action.get("targets")


def _players_part(shape: type[Shape], action: dict[str, Any]) -> dict[str, Any]:
    asks = asked(shape)
    return {
        key: value for key, value in action.items() if key != "id" and not (key in asks and asks[key].gm_only)
    }

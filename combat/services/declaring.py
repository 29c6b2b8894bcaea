"""Declarations: by players for their own characters, and by the GM for anyone. Combatants go by id."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied

from characters.access import Viewer
from combat.models import Fight
from combat.services import journal, rounds
from combat.state import payloads
from combat.state.open_round import OpenRound, audience_of
from combat.state.payloads import ORDER, declaration_subject
from core.errors import Refusal, Stale
from core.messages import Message
from core.messages import gettext_lazy as _
from core.shapes import Shape, asked, gm_fields, parse
from rules.engine import rehearsing, resolving, waiting
from rules.engine.audience import Audience, Line, known_state, show
from rules.engine.declarations import Action, Declaration, Post
from rules.engine.references import references
from rules.engine.state import Played, State


class Preview(NamedTuple):
    lines: list[Line]  # of the one who declares
    outlook: list[Message]


def declare(
    viewer: Viewer, fight: Fight, declaration: Declaration, seen: str | None = None, also: Sequence[str] = ()
) -> None:
    """Make or replace a declaration. The GM can give the same one to those in `also`."""
    with journal.changing(fight) as open_round:
        if not journal.is_repeat(viewer, fight, seen, declaration.dump(), also):
            _check_open(viewer, open_round, declaration.who)
            journal.check_fresh(open_round, declaration_subject(declaration.who), seen)
            copies = _copies(viewer, open_round, declaration, also)
            for copy in copies:
                _check_not_anothers(viewer, open_round, copy.who)
            _store(viewer, open_round, [declaration, *copies], typed=declaration)


def preview(
    viewer: Viewer, open_round: OpenRound, declaration: Declaration, also: Sequence[str] = ()
) -> Preview:
    """What a declaration would cost, and its odds, using only what its maker may know."""
    ruleset, who = open_round.ruleset, declaration.who
    audience = audience_of(viewer, open_round.fight)
    state = check_right(viewer, open_round, who)
    _check_fields(viewer, declaration)
    resolving.check(ruleset, state, declaration)
    wanted = [declaration, *_copies(viewer, open_round, declaration, also if viewer.is_gm else ())]
    if isinstance(declaration, Post) and open_round.by_posts:
        return _preview_post(viewer, open_round, declaration)
    known = {each.who: each for each in (*open_round.scene(audience).declarations, *wanted)}
    events, after = resolving.rehearse(ruleset, state, list(known.values()))
    own = [event for event in events if event.who == who and event.action and not event.aside]
    return Preview(show(ruleset, audience, after, own).lines, ruleset.outlook(state, after, who))


def _preview_post(viewer: Viewer, open_round: OpenRound, post: Post) -> Preview:
    ruleset, state, who = open_round.ruleset, open_round.state, post.who
    # Under other ids, so that none is mistaken for an older blow that still waits.
    shift = _newest_id(open_round, who)
    actions = tuple(each.model_copy(update={"id": number + shift}) for number, each in post.numbered())
    post = post.model_copy(update={"actions": actions})
    events, after = _rehearsed(viewer, open_round, post)
    own = [
        each for each in events if each.who == who and (each.action or 0) > shift and each.kind != "waiting"
    ]
    own += rehearsing.outcomes(ruleset, state, after, post)
    own = [each._replace(action=(each.action or 0) - shift) for each in own if not each.aside]
    lines = show(ruleset, audience_of(viewer, open_round.fight), after, own).lines
    return Preview(lines, waiting.rules_of(ruleset).outlook(state, after, who))


def _rehearsed(viewer: Viewer, open_round: OpenRound, post: Declaration, *earlier: Declaration) -> Played:
    """A post on trial. A GM's comes after the orders that stand before it."""
    ordered = [*open_round.declarations, *earlier, post] if viewer.is_gm else [post]
    posts = {each.who: each for each in ordered}
    before = takewhile(lambda each: each is not post, posts.values())
    return rehearsing.posts(open_round.ruleset, open_round.state, [*before, post])


def checked_post(
    viewer: Viewer, open_round: OpenRound, post: Any, *earlier: Declaration, trim: bool = False
) -> Any:
    """The post as it is stored. One that is too long is refused, or with `trim` cut to what can be paid."""
    state = check_right(viewer, open_round, post.who)
    _check_fields(viewer, post)
    resolving.check(open_round.ruleset, state, post)
    one = state.combatants[post.who]
    check_yet_to_post(open_round, one.id, one.name)
    if len(post.answers) > len(waiting.blows_on(state, one.id)):
        raise Stale(_("There are more answers than waiting blows."), "answers")
    post = _with_action_ids(open_round, post, open_round.agenda.declarations.get(one.id), not viewer.is_gm)
    unpaid = rehearsing.unpaid(_rehearsed(viewer, open_round, post, *earlier)[0], one.id)
    if unpaid and not trim:
        place = [action.id for action in post.actions].index(unpaid[0])
        raise Refusal(_("There is no time left for this. Take an action out."), "actions", place)
    actions = tuple(action for action in post.actions if action.id not in unpaid)
    # With no time for a blow, they still turn to their target.
    targets = [who for action in post.actions for _where, who in references(action)]
    facing = {"facing": targets[0]} if targets and not actions and hasattr(post, "facing") else {}
    return post.model_copy(update={"actions": actions, "on_behalf": viewer.is_gm and not one.npc, **facing})


def check_yet_to_post(open_round: OpenRound, who: str, name: str) -> None:
    if open_round.turns.get(who) == "posted":
        raise Stale(_("{name} has already posted in this round.", name=name))
    if who not in open_round.turns:
        raise Stale(_("{name} is out of the fight.", name=name))


def attack(viewer: Viewer, fight: Fight, group: Sequence[str], target: str, seen: str | None = None) -> None:
    """Give each of a group their usual attack on `target`. `seen` need only be of this round.

    A player's character who has declared keeps that: the GM's page may not have shown it yet.
    """
    journal.require_gm(viewer)
    with journal.changing(fight) as open_round:
        journal.check_round(open_round, seen)
        ruleset, orders = open_round.ruleset, []
        for who in group:
            state = _check_open(viewer, open_round, who)
            old = open_round.agenda.declarations.get(who)
            if who != target and (state.combatants[who].npc or not old):
                order = {"who": who, "actions": ruleset.usual_attack(state, who, target)}
                orders.append(parse(ruleset.declaration_shape, (old.dump() if old else {}) | order))
        _store(viewer, open_round, orders)


def repeat(viewer: Viewer, fight: Fight, group: Sequence[str], seen: str | None = None) -> list[str]:
    """Repeat last round's actions for those who have not declared. Returns the names of any who cannot."""
    with journal.changing(fight) as open_round:
        journal.check_round(open_round, seen)
        for who in group:
            _check_open(viewer, open_round, who)
        audience, declared = audience_of(viewer, fight), open_round.agenda.declarations
        found = {who: last_again(open_round, audience, who) for who in group if who not in declared}
        left_out = [open_round.names[who] for who, declaration in found.items() if not declaration]
        _store(viewer, open_round, [declaration for declaration in found.values() if declaration])
        return left_out


def last_again(open_round: OpenRound, audience: Audience, who: str) -> Declaration | None:
    """Last round's declaration without its dice and link, if it still makes sense."""
    ruleset, state = open_round.ruleset, known_state(audience, open_round.state)
    old = open_round.last_declaration(who)
    if old is None:
        return None
    actions = [action.model_dump(mode="json", exclude={"id", *_gms_part(action)}) for action in old.actions]
    try:
        declaration = parse(ruleset.declaration_shape, {"who": who, "actions": actions})
        resolving.check(ruleset, state, declaration)
    except Refusal:
        return None
    targets = [target for action in declaration.actions for _where, target in references(action)]
    standing = all(
        not state.combatants[one].left and ruleset.is_fighting(state.conditions[one]) for one in targets
    )
    return declaration if standing else None


def withdraw(viewer: Viewer, fight: Fight, who: str, seen: str | None = None) -> None:
    with journal.changing(fight) as open_round:
        _check_open(viewer, open_round, who)
        if who in open_round.agenda.declarations:
            journal.check_fresh(open_round, declaration_subject(who), seen)
            journal.write(open_round, viewer, payloads.Withdrawn(who=who), undoable=viewer.is_gm)


def reorder(viewer: Viewer, fight: Fight, first: Sequence[str], seen: str | None = None) -> None:
    """Put these combatants' declarations first, in this order. Any others follow as they stood."""
    journal.require_gm(viewer)
    with journal.changing(fight) as open_round:
        for index, who in enumerate(first):
            open_round.state.find(who, "names", index)
        if list(first) != list(open_round.agenda.declarations):
            journal.check_fresh(open_round, ORDER, seen)
            journal.write(open_round, viewer, payloads.Ordered(first=tuple(first)), undoable=True)


def _copies(
    viewer: Viewer, open_round: OpenRound, declaration: Declaration, also: Sequence[str]
) -> list[Declaration]:
    """Dice that were rolled elsewhere were rolled for one combatant, so the others roll their own."""
    actions = [
        each.model_copy(update={"dice": None}) if getattr(each, "dice", None) else each
        for each in declaration.actions
    ]
    # Answers are to one combatant's blows, so the others keep to their standing orders.
    own = {"answers": ()} if isinstance(declaration, Post) else {}
    maker, copies = declaration.who, []
    for who in (each for each in dict.fromkeys(also) if each != maker):
        state = check_right(viewer, open_round, who)
        theirs = tuple(open_round.ruleset.handed_on(state, each, maker, who) for each in actions)
        copies.append(declaration.model_copy(update={"who": who, "actions": theirs, **own}))
    return copies


def _check_not_anothers(viewer: Viewer, open_round: OpenRound, who: str) -> None:
    """`seen` covers one declaration, so a copy must not replace what a player has sent meanwhile."""
    combatant = _check_open(viewer, open_round, who).combatants[who]
    if combatant.npc or who not in open_round.agenda.declarations:
        return
    author = [entry.actor for entry in open_round.entries if declaration_subject(who) in entry.subjects][-1:]
    if author != [viewer.name]:
        raise Stale(
            _("{name} has declared already. Change that declaration on its own.", name=combatant.name), "also"
        )


def check_right(viewer: Viewer, open_round: OpenRound, who: str) -> State:
    """Refuse a viewer who may not act for this combatant. Returns the fight as the viewer knows it."""
    audience = audience_of(viewer, open_round.fight)
    state = known_state(audience, open_round.state)
    combatant = state.find(who, "who")
    if not (audience.is_gm or audience.plays(combatant)):
        raise PermissionDenied
    if combatant.left:
        raise Refusal(_("{name} has left the fight.", name=combatant.name), "who")
    return state


def _check_open(viewer: Viewer, open_round: OpenRound, who: str) -> State:
    state = check_right(viewer, open_round, who)
    if open_round.by_posts and not viewer.is_gm:
        raise Refusal(_("This fight goes post by post: send a post, not a declaration."))
    if not (viewer.is_gm or open_round.open_to(who)):
        raise Stale(_("The GM is resolving this round. Ask them to let you in late."))
    return state


def _check_fields(viewer: Viewer, declaration: Declaration) -> None:
    if not viewer.is_gm and (where := next(gm_fields(declaration), None)):
        raise Refusal(_("Only the GM can set this."), *where)


def _store(
    viewer: Viewer,
    open_round: OpenRound,
    declarations: Sequence[Declaration],
    typed: Declaration | None = None,
) -> None:
    """Post by post, all but the one that was `typed` are orders for a group, and are cut to fit."""
    changed: list[Declaration] = []
    for declaration in declarations:
        state = _check_open(viewer, open_round, declaration.who)
        old = open_round.agenda.declarations.get(declaration.who)
        if open_round.by_posts:
            declaration = checked_post(
                viewer, open_round, declaration, *changed, trim=declaration is not typed
            )
        else:
            _check_fields(viewer, declaration)
            if old and not viewer.is_gm:
                declaration = _with_waivers(declaration, old)
            resolving.check(open_round.ruleset, state, declaration)
            declaration = _with_action_ids(open_round, declaration, old, keep_gms_part=not viewer.is_gm)
        if old is None or declaration.dump() != old.dump():
            changed.append(declaration)
    if not changed:
        return
    # Undo never takes a player's declaration away, even one that the GM typed for them.
    undoable = open_round.by_posts or all(open_round.state.combatants[each.who].npc for each in changed)
    journal.write(open_round, viewer, payloads.Declared(declarations=tuple(changed)), undoable=undoable)
    rounds.resume(open_round)
    rounds.publish_if_due(open_round)


def _with_waivers(new: Declaration, old: Declaration) -> Declaration:
    """Keep the GM's waivers through a player's edit, if its kinds of action and targets stay the same."""
    same = [*map(_deed, old.actions)] == [*map(_deed, new.actions)]
    return new.model_copy(update=_gms_part(old)) if same else new


def _with_action_ids(
    open_round: OpenRound, new: Declaration, old: Declaration | None, keep_gms_part: bool
) -> Declaration:
    """Number the actions. One of the same kind and target as before keeps its id, and so its rulings."""
    earlier = list(old.actions if old else ())
    newest = _newest_id(open_round, new.who)
    claimed = {action.id for action in new.actions}
    actions = []
    for action in new.actions:
        alike = [each for each in earlier if _deed(each) == _deed(action)]
        match = next((each for each in alike if each.id == action.id), None)
        match = match or next((each for each in alike if each.id not in claimed), None)
        if match is None:
            newest += 1
            kept = {"id": newest}
        else:
            earlier.remove(match)
            kept = {"id": match.id, **(_gms_part(match) if keep_gms_part else {})}
        actions.append(action.model_copy(update=kept))
    return new.model_copy(update={"actions": tuple(actions)})


def _newest_id(open_round: OpenRound, who: str) -> int:
    waits = [(blow.who, blow.action) for blow in waiting.blows(open_round.opening_state)]
    return max((number for maker, number in (*open_round.agenda.actions, *waits) if maker == who), default=0)


def _deed(action: Action) -> tuple[object, ...]:
    return action.do, *references(action)


def _gms_part(shape: Shape) -> dict[str, Any]:
    return {name: getattr(shape, name) for name, ask in asked(type(shape)).items() if ask.gm_only}

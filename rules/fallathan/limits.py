"""Checks a declaration against the limits on one turn's actions."""

from collections import Counter

from core.errors import Refusal, within
from core.messages import gettext_lazy as _
from rules.engine.references import references
from rules.fallathan import arms
from rules.fallathan.actions import Aim, Deed, FallathanDeclaration, Offence, Reload, Shoot
from rules.fallathan.condition import FallathanState
from rules.fallathan.house import FallathanHouse
from rules.fallathan.sheet import FallathanSheet
from rules.fallathan.tables import MOST_ACTIONS, MOST_WITH_LONG_WEAPON

ONE_OF_A_KIND = {
    "attack": _("A turn allows one attack, shot, spell, charge, kick or heal."),
    "defence": _("A turn allows one dodge."),
    "movement": _("A turn allows one movement: a move, mounting, dismounting or flight."),
}


def check(state: FallathanState, declaration: FallathanDeclaration) -> None:
    sheet = state.combatants[declaration.who].sheet
    for index, action in enumerate(declaration.actions):
        with within("actions", index):
            _check_sense(state, declaration, action)
    if not declaration.waived:
        _check_limits(state.house, sheet, declaration)


def is_long(house: FallathanHouse, sheet: FallathanSheet, weapon: str | None = None) -> bool:
    return any(getattr(house, arms.kind_of(gun)).long for gun in arms.guns(sheet, weapon))


def _check_sense(state: FallathanState, declaration: FallathanDeclaration, action: Deed) -> None:
    """Refuse an action that is impossible even if the GM waives the limits."""
    who, actions, house = state.combatants[declaration.who], declaration.actions, state.house
    sheet = who.sheet
    if isinstance(action, Offence):
        for where, target in references(action):
            if target == who.id:
                raise Refusal(_("Nobody can attack themselves."), *where)
        if action.manoeuvre and house.manoeuvre(action.manoeuvre) is None:
            why = _('The house rules have no manoeuvre called "{name}".', name=action.manoeuvre)
            raise Refusal(why, "manoeuvre")
    if isinstance(action, Shoot | Reload) and not arms.guns(sheet, arms.meant(sheet, action, actions)):
        raise Refusal(_("{name} has no bow, crossbow or firearm.", name=who.name), "weapon")
    if isinstance(action, Shoot) and action.both and len(arms.guns(sheet, action.weapon)) < 2:
        raise Refusal(_("Firing both needs a pistol in each hand."), "both")


def _check_limits(house: FallathanHouse, sheet: FallathanSheet, declaration: FallathanDeclaration) -> None:
    actions = declaration.actions
    shooting = any(isinstance(action, Shoot | Reload | Aim) for action in actions)
    used = [arms.meant(sheet, one, actions) for one in actions if isinstance(one, Shoot | Reload)] or [None]
    if shooting and len(actions) > MOST_WITH_LONG_WEAPON and any(is_long(house, sheet, one) for one in used):
        why = _("A turn with a long weapon allows {limit} actions.", limit=MOST_WITH_LONG_WEAPON)
        raise Refusal(why, "actions")
    if len(actions) > MOST_ACTIONS:
        raise Refusal(_("A turn allows {limit} actions.", limit=MOST_ACTIONS), "actions")
    kinds: Counter[str] = Counter()
    for index, action in enumerate(actions):
        kinds[action.kind] += 1
        if kinds[action.kind] > 1 and action.kind in ONE_OF_A_KIND:
            raise Refusal(ONE_OF_A_KIND[action.kind], "actions", index)
        if shooting and action.kind == "attack" and not isinstance(action, Shoot):
            raise Refusal(
                _("A turn of reloading, aiming or shooting allows no other attack."), "actions", index
            )

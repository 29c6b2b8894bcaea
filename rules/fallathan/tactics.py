"""What everyone does in a forecast, and in orders given with one click."""

from functools import lru_cache
from typing import Any

from core.messages import gettext_lazy as _
from rules.engine.dice import Dice
from rules.engine.state import Combatant
from rules.fallathan import arms, tables
from rules.fallathan.actions import FallathanDeclaration
from rules.fallathan.condition import Condition, FallathanState, mount_is_fit
from rules.fallathan.limits import is_long
from rules.fallathan.sheet import FallathanSheet
from rules.fallathan.terms import SHOOTING

NOTES = (
    _("Everyone attacks one enemy in sight, most often a wounded one, and dodges if the turn has room."),
    _("Mages cast direct missiles. Others use the weapon in hand."),
    _("Archers reload and shoot, aim when loaded, and fight hand to hand when they cannot shoot."),
    _("Riders charge every other turn, needing the next for a run-up, and remount after a fall."),
    _("Nobody flees, heals, uses a manoeuvre, or attacks a mount or someone who is down."),
)
WORTH_A_CHARGE = 200  # the lowest hit threshold at which a rider charges
Plan = tuple[str, ...]  # each action's `do`, with "both" for a shot from two pistols


def declarations(state: FallathanState, dice: Dice) -> list[FallathanDeclaration]:
    conditions = state.conditions
    fighting = [each for each in state.present() if conditions[each.id].status == "fighting"]
    enemies: dict[tuple[str, bool], list[str]] = {}
    posts = []
    for each in fighting:
        view = (each.side, each.hidden)
        if view not in enemies:
            enemies[view] = _enemies(each, fighting)
        if foes := enemies[view]:
            # Attack the weaker of two random enemies: the wounded draw more blows, wherever listed.
            first, second = divmod(dice.face(f"{each.id}/tactics", len(foes) ** 2) - 1, len(foes))
            one, other = foes[first], foes[second]
            target = other if conditions[other].hp < conditions[one].hp else one
            posts.append(_post(each.id, _plan(state, each.sheet, conditions[each.id]), target))
    return posts


def _enemies(of: Combatant, fighting: list[Combatant]) -> list[str]:
    """The ids of the enemies in sight. Someone hidden who sees none may attack hidden ones."""
    foes = [each for each in fighting if each.side != of.side]
    return [each.id for each in foes if not each.hidden] or [each.id for each in foes if of.hidden]


def attack_plan(sheet: FallathanSheet, now: Condition) -> Plan:
    if sheet.magical:
        return ("cast",)
    if sheet.weapon not in SHOOTING or now.soaked:
        return ("attack",)
    ready = sum(gun in now.loaded for gun in arms.guns(sheet))
    if ready:
        shot = "both" if ready == 2 else "shoot"
        return (shot,) if now.aimed else ("aim", shot)
    return ("reload", "shoot") if now.ammunition else ("attack",)


def _plan(state: FallathanState, sheet: FallathanSheet, now: Condition) -> Plan:
    plan = attack_plan(sheet, now)
    if len(plan) == tables.MOST_WITH_LONG_WEAPON:
        return plan if is_long(state.house, sheet) else (*plan, "dodge")
    if plan == ("attack",) and now.mount_hp and mount_is_fit(state, sheet, now.mount_hp):
        if not now.mounted:
            return ("mount", "attack", "dodge")
        skill = sheet.dexterity + sheet.penalty(arms.hand_weapon(sheet, charging=True))
        if state.round % 2 and skill + tables.CHARGE_TO_HIT >= WORTH_A_CHARGE:
            return ("charge", "dodge")
    return (*plan, "dodge")


def actions(plan: Plan, target: str) -> list[dict[str, Any]]:
    aimed: dict[str, dict[str, Any]] = {
        do: {"do": do, "target": target} for do in ("attack", "shoot", "cast", "charge")
    }
    aimed["both"] = {**aimed["shoot"], "both": True}
    return [aimed.get(do, {"do": do}) for do in plan]


@lru_cache(maxsize=4096)
def _post(who: str, plan: Plan, target: str) -> FallathanDeclaration:
    return FallathanDeclaration.model_validate({"who": who, "actions": actions(plan, target)})

"""What a fight has cost someone, and how it is kept on their sheet."""

from collections.abc import Iterator

from core.messages import gettext_lazy as _
from core.messages import signed, verbatim
from core.shapes import parse
from rules.engine.display import Loss
from rules.fallathan.condition import FallathanState, mount_score
from rules.fallathan.sheet import FallathanSheet


def taken(state: FallathanState, who: str) -> Iterator[Loss]:
    """What someone lost in this fight. The loss is negative if they healed more than they were hurt."""
    sheet, now = state.combatants[who].sheet, state.conditions[who]
    brought = now.brought
    if lost := brought.hp - now.hp:
        yield Loss(_("{hp} HP", hp=signed(-lost)), {"hp": lost})
    if used := brought.ammunition - now.ammunition:
        yield Loss(
            _("ammunition {n}", n=signed(-used)), {"ammunition": used, "usual": state.house.ammunition}
        )
    if sheet.mount and brought.mount_hp is not None and (lost := brought.mount_hp - now.mount_hp):
        label = verbatim("{name}: {loss}", name=sheet.mount.label, loss=_("{hp} HP", hp=signed(-lost)))
        yield Loss(label, {"mount_hp": lost, "most": mount_score(state, sheet, "hp")})


def keep(sheet: FallathanSheet, loss: Loss) -> FallathanSheet:
    change, kept = loss.change, sheet.dump()
    if "hp" in change:
        kept["hp_lost"] = _within(sheet.hp_lost + change["hp"], sheet.hp)
    if "ammunition" in change:
        held = change["usual"] if sheet.ammunition is None else sheet.ammunition
        kept["ammunition"] = _within(held - change["ammunition"], 999)
    if "mount_hp" in change and sheet.mount:
        kept["mount"]["hp_lost"] = _within(sheet.mount.hp_lost + change["mount_hp"], change["most"])
    return parse(FallathanSheet, kept)


def _within(value: int, most: int) -> int:
    return max(0, min(most, value))

"""A combatant while a turn is being played, and the field that they share."""

from collections.abc import Sequence
from typing import Any

from rules.engine.declarations import Rulings
from rules.engine.dice import Cup, Dice
from rules.engine.state import Combatant, Effect, Event
from rules.fallathan.condition import CONSCIOUS, Condition, FallathanState, criticals_of, status_for
from rules.fallathan.d1000 import Outcome, Term, judge, threshold_of
from rules.fallathan.house import FallathanHouse
from rules.fallathan.sheet import FallathanSheet
from rules.fallathan.tables import SIDES


class Fighter:
    __slots__ = (
        "aimed", "ammunition", "dodges", "effects", "healed", "hp", "id", "knows_magic",
        "last_chances", "loaded", "lost_turn", "mount_hp", "mounted", "npc", "panicked", "sheet",
        "shielded", "status", "stunned", "was",
    )  # fmt: skip

    def __init__(self, who: Combatant[FallathanSheet], was: Condition, effects: tuple[Effect, ...]) -> None:
        self.id, self.npc, self.sheet = who.id, who.npc, who.sheet
        self.was, self.effects = was, effects
        self.status, self.hp = was.status, was.hp
        self.ammunition, self.loaded, self.aimed = was.ammunition, was.loaded, was.aimed
        self.mounted, self.mount_hp = was.mounted, was.mount_hp
        self.stunned, self.panicked = was.stunned, was.panicked
        self.knows_magic, self.last_chances = was.knows_magic, was.last_chances
        self.healed = self.lost_turn = False
        self.shielded = who.sheet.shield
        self.dodges: dict[int, list[Term]] = {}  # those still unused, with their modifiers, by action
        for effect in effects:
            self.stunned |= effect.name == "stunned"
            self.panicked |= effect.name == "panicked"

    @property
    def can_dodge(self) -> bool:
        return self.status == "fighting" and not (self.stunned or self.panicked or self.lost_turn)

    def close(self) -> Condition:
        was, status = self.was, self.status
        if self.healed and status == "disabled":
            status = status_for(self.sheet, self.hp)
        awake = status in CONSCIOUS
        now = (
            self.ammunition, self.loaded, was.soaked, self.aimed, self.mounted, self.mount_hp,
            self.stunned and awake, self.panicked and awake, self.knows_magic, self.last_chances,
        )  # fmt: skip
        before = (
            was.ammunition, was.loaded, was.soaked, was.aimed, was.mounted, was.mount_hp,
            was.stunned, was.panicked, was.knows_magic, was.last_chances,
        )  # fmt: skip
        if status == was.status and self.hp == was.hp and now == before:
            return was
        return Condition(status, self.hp, was.initiative, was.brought, *now)


def effect_terms(house: FallathanHouse, effects: Sequence[Effect], figure: str) -> list[Term]:
    """What someone's effects add to a kind of test: `to_hit`, `dodge` or `tests`."""
    terms = []
    for effect in effects:
        value = getattr(house.effect(effect.name), figure, 0) + (effect.modifier if figure == "to_hit" else 0)
        if value:
            terms.append(["effect", effect.name, value])
    return terms


class Field:
    """Everyone in the turn, in the order of initiative; the rules in force; and what has happened so far."""

    def __init__(self, state: FallathanState, order: Sequence[str], rulings: Rulings, dice: Dice) -> None:
        self.state, self.house, self.rulings, self.dice = state, state.house, rulings, dice
        self.full, self.endurance = state.options.full, state.options.who_endures
        self.criticals = criticals_of(state)
        self.fighters = {
            key: Fighter(state.combatants[key], state.conditions[key], state.effects.get(key, ()))
            for key in order
        }
        self.events: list[Event] = []

    def label(self, who: Fighter, deed: str) -> str:
        return self.state.combatants[who.id].label(self.state.round, deed)

    def roll(self, cup: Cup, purpose: str, by: Fighter, threshold: int) -> Outcome:
        return judge(cup.roll(purpose, by.id, SIDES)[0], threshold, self.criticals)

    def stated(
        self, who: Fighter, attribute: str, terms: list[Term], figure: str = "tests"
    ) -> dict[str, Any]:
        """A test as the working shows it, before the roll."""
        if who.effects:
            terms = terms + effect_terms(self.house, who.effects, figure)
        score = getattr(who.sheet, attribute)
        return {"of": attribute, "score": score, "terms": terms, "threshold": threshold_of(score, terms)}

    def drop(
        self, who: Fighter, number: int, do: str, why: str, target: str | None = None, blow: int = 1
    ) -> None:
        known = target if target in self.state.combatants else None
        self.events.append(Event("dropped", who.id, known, {"do": do, "why": why}, None, (), number, blow))

    def follows(self, kind: str, who: Fighter, **facts: Any) -> None:
        self.events.append(Event(kind, who.id, None, facts, aside=True))

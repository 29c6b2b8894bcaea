"""A post's actions, each paid for or dropped. Both paces play them through this."""

from abc import ABC, abstractmethod
from typing import Any

from rules.engine import effects
from rules.engine.declarations import Rulings
from rules.engine.dice import Dice
from rules.engine.state import Effect, Event, Question
from rules.segments import tables
from rules.segments.actions import (
    Ability,
    Attack,
    Deed,
    Flee,
    Lasts,
    SegmentsDeclaration,
    SegmentsRuling,
    Slow,
    Spell,
    Trick,
)
from rules.segments.blows import Blows, Swing
from rules.segments.condition import Condition, SegmentsState, Use
from rules.segments.fighter import Fighter
from rules.segments.sheet import Power


def attack_cost(action: Attack, fighter: Fighter) -> int:
    if action.do == "shoot":
        return tables.COSTS["shoot"] + fighter.shots
    if action.do == "throw":
        return tables.COSTS["throw"] + fighter.throws + tables.IMPROVISED_COST * action.improvised
    return tables.PAIRED_COST if action.paired else tables.COSTS[action.do]


def deed_cost(action: Deed) -> int:
    if isinstance(action, Flee):
        return tables.FLEE_COSTS[action.range]
    if isinstance(action, Spell):
        return action.segments or (tables.LASTING_SPELL_COST if action.lasting else tables.COSTS["spell"])
    return action.segments if isinstance(action, Trick) else tables.COSTS[action.do]


def effort_of(do: str, paid: int) -> int:
    return 0 if do in ("potion", "think") else (paid + 1) // 2 if do == "spell" else paid


def is_dance(action: object) -> bool:
    return isinstance(action, Ability) and action.effect == "shadow_dance"


def is_lasting(action: object) -> bool:
    return isinstance(action, Lasts) and (action.lasting or is_dance(action))


class Acting(ABC):
    def __init__(self, state: SegmentsState, rulings: Rulings, dice: Dice) -> None:
        self.state, self.rulings, self.dice = state, rulings, dice
        self.effects = dict(state.effects)
        self.events: list[Event] = []

    @abstractmethod
    def fighter(self, who: str) -> Fighter | None:
        """None for someone who has left, or never joined."""

    @abstractmethod
    def deliver(self, swing: Swing, number: int, defender: Fighter) -> None:
        """Strike the blows of a paid attack, or leave them waiting."""

    def is_spared(self, target: Fighter) -> bool:
        """Whether an attack on them is dropped because they are down."""
        return False

    def label(self, fighter: Fighter, ordinal: int) -> str:
        """For the dice of the post's first attack, or its second, and so on."""
        return fighter.combatant.label(self.state.round, f"attack{ordinal}")

    def act(self, fighter: Fighter, declaration: SegmentsDeclaration) -> None:
        attacks, lasting = 0, []
        for number, action in declaration.numbered():
            if isinstance(action, Attack):
                attacks += 1
                self._attack(fighter, number, action, attacks)
            elif is_lasting(action):
                lasting.append((number, action))
            else:
                self._deed(fighter, number, action)
        for number, action in lasting:
            self._deed(fighter, number, action)

    def strike_at_once(self, blows: Blows, number: int) -> None:
        swing, defender = blows.swing, blows.defender
        for blow in (1, 2) if swing.action.paired else (1,):
            ruling, attacker = self.rulings.on(swing.who, number, blow), self.fighter(swing.who)
            if blow == 2 and attacker and (why := self._obstacle(attacker, defender.id, ruling)):
                return self._drop(attacker, number, swing.action, why, 0, blow)
            self.land(blows.strike(number, blow, ruling), defender, ruling)

    def land(self, event: Event, defender: Fighter, ruling: SegmentsRuling) -> None:
        self.events.append(event)
        self._hurt(defender, event.facts["harm"], ruling.note)

    def tell_fatigue(self, who: str, status: str, was: Condition, now: Condition) -> None:
        """`status` is theirs before fatigue was settled."""
        if now.status != status:
            self.events.append(Event("down", who, None, {"status": now.status}))
        elif was.fatigue < tables.WEARY <= now.fatigue and status == "fighting":
            self.events.append(Event("weary", who, None, {}))

    def _drop(
        self,
        fighter: Fighter,
        number: int,
        action: Any,
        why: str,
        cost: int,
        blow: int = 1,
        questions: tuple[Question, ...] = (),
    ) -> None:
        facts = {"do": action.do, "name": getattr(action, "name", ""), "why": why}
        target = getattr(action, "target", None)
        known = target if target in self.state.combatants else None
        figures = {"cost": cost, "left": fighter.left}
        self.events.append(Event("dropped", fighter.id, known, facts, figures, (), number, blow, questions))

    def _obstacle(self, fighter: Fighter, target: str | None, ruling: SegmentsRuling) -> str | None:
        if ruling.dropped:
            return "ruled"
        if fighter.status != "fighting":
            return "not_fighting"
        if target is None:
            return None
        other = self.fighter(target)
        if other is None:
            return "target_gone"
        if other.status == "fled":
            return "target_fled"
        return "target_down" if self.is_spared(other) else None

    def _attack(self, fighter: Fighter, number: int, action: Attack, ordinal: int) -> None:
        ruling = self.rulings.on(fighter.id, number)
        cost = attack_cost(action, fighter)
        why = self._obstacle(fighter, action.target, ruling)
        if why or not fighter.can_act(cost):
            return self._drop(fighter, number, action, why or "no_time", cost)
        fighter.pay(cost, cost)
        fighter.shots += action.do == "shoot"
        fighter.throws += action.do == "throw"
        swing = Swing.of(
            fighter, action, self.effects.get(fighter.id, ()), self.label(fighter, ordinal), cost
        )
        defender = self.fighter(action.target)
        assert defender is not None
        self.deliver(swing, number, defender)

    def _hurt(self, fighter: Fighter, severity: int, note: str) -> None:
        if severity and fighter.hurt(severity, note):
            fighter.dancing = False
            self.events.append(Event("down", fighter.id, None, {"status": "out"}, aside=True))

    def _deed(self, fighter: Fighter, number: int, action: Deed) -> None:
        ruling = self.rulings.on(fighter.id, number)
        about = (fighter.id, number, 1)
        questions: tuple[Question, ...] = ()
        if isinstance(action, Flee):
            questions = (self.rulings.ask(about, "range", None, action.range, tables.FLEE_COSTS),)
            action = action.model_copy(update={"range": questions[0].value})
        cost = deed_cost(action)
        target = action.target if isinstance(action, Spell) else None
        # A spell may be meant to heal, so it can reach someone who has just gone down.
        why = self._obstacle(fighter, target, ruling)
        why = None if why == "target_down" else why
        why = why or (None if ruling.waived else self._spent_power(fighter, action))
        if why:
            return self._drop(fighter, number, action, why, cost)
        facts: dict[str, Any] = {"do": action.do, "name": action.name, "cost": cost}
        paid = self._pay(fighter, action, cost, ruling)
        if paid is None:
            return self._drop(fighter, number, action, "no_time", cost, questions=questions)
        if paid < cost:
            begun = Event("begun", fighter.id, None, facts, {"paid": paid}, (), number, 1, questions)
            return self.events.append(begun)
        self._take_effect(fighter, action, facts)
        other = self.fighter(target) if target else None
        if isinstance(action, Spell):
            questions = (self.rulings.ask(about, "outcome", None, ""),)
            hostile = other is not None and other.combatant.side != fighter.combatant.side
            harm = (ruling.harm or 0) if other else 0
            facts.update(outcome=questions[0].value, harm=harm, hostile=hostile or bool(harm))
        self.events.append(Event("deed", fighter.id, target, facts, None, (), number, 1, questions))
        if other:
            self._hurt(other, facts["harm"], ruling.note)

    def _pay(self, fighter: Fighter, action: Deed, cost: int, ruling: SegmentsRuling) -> int | None:
        """Pay for an action, in part if it may be spread. Return the total paid, or None if they cannot."""
        earlier = fighter.instalment(action.do)
        due = max(0, cost - (earlier or 0))
        if fighter.can_act(due):
            fighter.pay(due, effort_of(action.do, due))
            return cost
        allowed = isinstance(action, Slow) and (action.spread or ruling.waived or earlier is not None)
        if not allowed or fighter.paying:
            return None
        part = fighter.left
        fighter.pay(part, effort_of(action.do, part))
        fighter.paying = (action.do, (earlier or 0) + part)
        return fighter.paying[1]

    def _take_effect(self, fighter: Fighter, action: Deed, facts: dict[str, Any]) -> None:
        if key := _power_key(fighter, action):
            times = next((use.times for use in fighter.uses if use.name == key), 0)
            others = (use for use in fighter.uses if use.name != key)
            fighter.uses = (*others, Use(key, times + 1, self.state.round))
        if isinstance(action, Flee):
            fighter.status, facts["range"] = "fled", action.range
        elif is_dance(action):
            fighter.dancing = facts["dance"] = True
        elif isinstance(action, Lasts) and action.lasting and action.name:
            bearer = getattr(action, "target", None) or fighter.id
            added = effects.add(
                self.effects.get(bearer, ()), Effect(action.name, self.state.round + action.rounds)
            )
            self.effects[bearer] = added.borne
            facts.update(added.facts)

    def _spent_power(self, fighter: Fighter, action: Deed) -> str | None:
        key = _power_key(fighter, action)
        if not key:
            return None
        power = _power(fighter, action)
        cooldown = power.cooldown if power and power.cooldown is not None else int(is_dance(action))
        use = next((use for use in fighter.uses if use.name == key), None)
        if power and power.uses is not None and (use.times if use else 0) >= power.uses:
            return "used_up"
        return "cooldown" if use and cooldown and self.state.round - use.last_round <= cooldown else None


def _power_key(fighter: Fighter, action: Deed) -> str:
    """The name under which uses are counted. Only a dance and the sheet's own powers can have limits."""
    if is_dance(action):
        return "shadow_dance"
    return f"{action.do}:{action.name}" if _power(fighter, action) else ""


def _power(fighter: Fighter, action: Deed) -> Power | None:
    for power in fighter.sheet.powers:
        if power.effect if is_dance(action) else (power.kind, power.name) == (action.do, action.name):
            return power
    return None

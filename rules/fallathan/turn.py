"""One turn: everyone's actions by initiative, then effects, then moves and flight."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rules.engine.declarations import Rulings
from rules.engine.dice import Cup, Dice
from rules.engine.state import Event, Question, State
from rules.fallathan import arms, harm
from rules.fallathan.actions import FallathanDeclaration, Flee, Heal, Move, Reload
from rules.fallathan.blows import Blows
from rules.fallathan.condition import CONSCIOUS, FallathanState, by_initiative, mount_score
from rules.fallathan.fighter import Field, Fighter
from rules.fallathan.terms import BOTH_HANDS

OFFENCES = frozenset({"attack", "shoot", "cast", "charge", "kick"})
WHILE_DISABLED = frozenset({"move", "dismount", "flee", "heal"})
Numbered = list[tuple[int, Any]]


class Turn:
    def __init__(
        self,
        state: FallathanState,
        declarations: Sequence[FallathanDeclaration],
        rulings: Rulings,
        dice: Dice,
    ) -> None:
        self.field = field = Field(state, by_initiative(state), rulings, dice)
        self.plans = {each.who: each.numbered() for each in declarations if each.who in field.fighters}
        self.leaving: list[tuple[Fighter, int, Move | Flee]] = []
        self.combatants = state.combatants

    def play(self) -> tuple[list[Event], FallathanState]:
        field, state = self.field, self.field.state
        for key, plan in self.plans.items():
            self._take_guard(field.fighters[key], plan)
        for key, who in field.fighters.items():
            if key in self.plans or who.stunned or who.panicked:
                self._act(who, self.plans.get(key, []))
        for who in field.fighters.values():
            if who.effects:
                self._bear_effects(who)
        for who, number, action in self.leaving:
            self._leave(who, number, action)
        conditions, effects = dict(state.conditions), dict(state.effects)
        for key, who in field.fighters.items():
            now = conditions[key] = who.close()
            if now.status != who.status:
                field.events.append(Event("recovered", key, None, {}))
            if who.effects:
                effects[key] = who.effects
                if now.status in ("dead", "fled"):
                    del effects[key]
        return field.events, State(
            state.round, state.options, state.house, self.combatants, conditions, effects
        )

    def _take_guard(self, who: Fighter, plan: Numbered) -> None:
        """Ready their dodges at the turn's start, and put their shield away if they need both hands."""
        for number, action in plan:
            if action.do == "dodge":
                ruling = self.field.rulings.on(who.id, number)
                if not ruling.dropped:
                    modifiers = action.modifiers + ruling.modifiers
                    who.dodges[number] = (
                        [["declared", m.name, m.value] for m in modifiers] if modifiers else []
                    )
            elif who.shielded and self.field.house.shield_needs_hand:
                used = {getattr(action, "weapon", None)}
                if action.do in ("shoot", "reload"):
                    used = set(arms.guns(who.sheet, action.weapon))
                who.shielded = BOTH_HANDS.isdisjoint(used)

    def _act(self, who: Fighter, plan: Numbered) -> None:
        field, attacks = self.field, 0
        if (who.stunned or who.panicked) and who.status in CONSCIOUS:
            effect = "stunned" if who.stunned else "panicked"
            field.events.append(Event("lost_turn", who.id, None, {"effect": effect}))
            who.stunned, who.panicked, who.lost_turn = False, False, True
        for number, action in plan:
            do = action.do
            attacks += do in OFFENCES
            if (who.status != "fighting" or who.lost_turn) and (why := _hindrance(who, do)):
                # A dodge that was already used against a blow is not reported as dropped.
                if do != "dodge" or number in who.dodges:
                    field.drop(who, number, do, why, getattr(action, "target", None))
            elif do in OFFENCES:
                Blows(field, who, number, action, attacks).play()
            elif (
                why := "ruled" if field.rulings.on(who.id, number).dropped else self._do(who, number, action)
            ):
                field.drop(who, number, do, why, getattr(action, "target", None))

    def _do(self, who: Fighter, number: int, action: Any) -> str | None:
        """Play an action other than an attack. Return the reason if it cannot be done."""
        match action.do:
            case "reload":
                return self._reload(who, number, action)
            case "heal":
                return self._heal(who, number, action)
            case "move" | "flee":
                self.leaving.append((who, number, action))
                return None
            case "aim":
                who.aimed = True
            case "mount":
                if who.mounted or not who.mount_hp:
                    return "mounted" if who.mounted else "no_mount"
                who.mounted = True
            case "dismount":
                if not who.mounted:
                    return "on_foot"
                who.mounted = False
        self.field.events.append(Event("deed", who.id, None, {"do": action.do}, None, (), number))
        return None

    def _reload(self, who: Fighter, number: int, action: Reload) -> str | None:
        weapon = arms.meant(who.sheet, action, (each for _number, each in self.plans[who.id]))
        empty = [gun for gun in arms.guns(who.sheet, weapon) if gun not in who.loaded]
        if who.was.soaked:
            return "soaked"
        if not empty:
            return "loaded"
        if not who.ammunition:
            return "no_ammunition"
        who.loaded, who.ammunition = (*who.loaded, empty[0]), who.ammunition - 1
        facts, figures = {"do": "reload", "gun": empty[0]}, {"ammunition": who.ammunition}
        self.field.events.append(Event("deed", who.id, None, facts, figures, (), number))
        return None

    def _heal(self, who: Fighter, number: int, action: Heal) -> str | None:
        field = self.field
        patient = field.fighters.get(action.target or who.id)
        if patient is None or patient.status == "fled":
            return "target_fled" if patient else "target_gone"
        if not patient.mount_hp if action.at_mount else patient.status == "dead":
            return "no_mount" if action.at_mount else "target_dead"
        usual = str(field.house.healing if action.amount is None else action.amount)
        question = field.rulings.ask((who.id, number, 1), "amount", None, usual)
        if not (question.value.isdecimal() and len(question.value) < 8):
            question = Question("amount", None, usual, answered=False)
        elif action.amount is not None:
            question = question._replace(answered=True)
        amount, slept = int(question.value), patient.status == "unconscious"
        if action.at_mount:
            most = mount_score(field.state, patient.sheet, "hp")
            restored = min(most - patient.mount_hp, amount)
            patient.mount_hp += restored
        else:
            restored = harm.heal(patient, amount)
        told = self.combatants[patient.id].unless_secret(restored)
        facts = {"amount": amount, "at_mount": action.at_mount, "own": patient is who, "restored": told}
        figures = {"hp": patient.mount_hp if action.at_mount else patient.hp, "restored": restored}
        field.events.append(Event("heal", who.id, patient.id, facts, figures, (), number, 1, (question,)))
        if slept and patient.status != "unconscious":
            field.follows("woke", patient)
        return None

    def _bear_effects(self, who: Fighter) -> None:
        field = self.field
        for place, effect in enumerate(who.effects, 1):
            rule = field.house.effect(effect.name)
            if rule is None or rule.damage == rule.healing or who.status in ("dead", "fled"):
                continue
            loss = rule.damage - rule.healing
            facts = {"name": effect.name, "harm": max(0, loss), "amount": max(0, -loss)}
            if loss > 0:
                field.events.append(Event("lingers", who.id, None, facts))
                harm.wound(field, who, loss, Cup(field.dice, field.label(who, f"effect{place}")))
            else:
                restored = harm.heal(who, -loss)
                facts["restored"] = self.combatants[who.id].unless_secret(restored)
                field.events.append(Event("lingers", who.id, None, facts, {"restored": restored}))

    def _leave(self, who: Fighter, number: int, action: Move | Flee) -> None:
        field = self.field
        if who.status not in CONSCIOUS:
            field.drop(who, number, action.do, "not_fighting")
        elif isinstance(action, Move):
            if action.to:
                moved = replace(self.combatants[who.id], position=action.to)
                self.combatants = {**self.combatants, who.id: moved}
            field.events.append(
                Event("deed", who.id, None, {"do": "move", "to": action.to}, None, (), number)
            )
        else:
            usual = "no" if action.succeeds is False else "yes"
            question = field.rulings.ask((who.id, number, 1), "flight", None, usual, ("yes", "no"))
            question = question._replace(answered=question.answered or action.succeeds is not None)
            if away := question.value == "yes":
                who.status = "fled"
            field.events.append(
                Event("flight", who.id, None, {"away": away}, None, (), number, 1, (question,))
            )


def _hindrance(who: Fighter, do: str) -> str | None:
    # Someone disabled can be knocked out and woken within one turn, which their status alone would hide.
    knocked_out = who.last_chances != who.was.last_chances
    if who.status not in CONSCIOUS or who.status != who.was.status or knocked_out:
        return "not_fighting"
    if who.lost_turn:
        return "lost_turn"
    return None if do in WHILE_DISABLED else "disabled"

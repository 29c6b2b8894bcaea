"""One blow: the defence, the roll, the wound and the saves."""

from collections.abc import Sequence
from typing import Any

from rules.engine.declarations import Rulings
from rules.engine.dice import Cup
from rules.engine.state import Effect, Event, Question
from rules.segments import odds, tables
from rules.segments.actions import Attack, Missile, SegmentsRuling
from rules.segments.condition import SegmentsOptions, pain
from rules.segments.fighter import Fighter
from rules.segments.sheet import GRADES, SegmentsSheet

HIT_ANSWERS = ("miss", "glancing", "clean")
WOUND_ANSWERS = tuple(map(str, tables.SEVERITIES))


def potentials(action: Attack, attacker: SegmentsSheet, defender: SegmentsSheet) -> tuple[float, int]:
    own, other = GRADES[attacker.dexterity].skill, GRADES[defender.dexterity].skill
    if action.do == "melee":
        return own + GRADES[attacker.armed].skill, other + GRADES[defender.armed].skill
    if action.do == "unarmed":
        return own + GRADES[attacker.unarmed].skill, other + GRADES[defender.unarmed].skill
    aiming = GRADES[attacker.aiming].skill
    return own + ((aiming + GRADES[attacker.armed].skill) / 2 if action.improvised else aiming), other


def terms(action: Attack, ruling: SegmentsRuling, effects: Sequence[Effect]) -> list[list[Any]]:
    """The modifiers, each as its source, its name and its value."""
    found: list[list[Any]] = []
    if isinstance(action, Missile):
        if modifier := tables.range_modifier(action.distance):
            found.append(["distance", action.distance, modifier])
        if action.pace:
            found.append(["pace", action.pace, tables.PACES[action.pace]])
        if action.size:
            found.append(["size", action.size, tables.SIZES[action.size]])
    if action.modifiers or ruling.modifiers or effects:
        found += [["declared", each.name, each.value] for each in action.modifiers]
        found += [["ruled", each.name, each.value] for each in ruling.modifiers]
        found += [["effect", each.name, each.modifier] for each in effects if each.modifier]
    return found


def defend(defender: Fighter, after_parry: bool, bare: bool) -> tuple[str, int, int]:
    """Pay for the best defence that the standing order and the segments allow: how, extra and cost."""
    order = defender.defence
    if defender.status != "fighting":
        return "helpless", 0, 0
    if order.how == "parry":
        base = tables.SECOND_PARRY_COST if after_parry else tables.PARRY_COST
        for extra in range(0 if bare else order.extra, -1, -1):
            if defender.can_defend(base + extra):
                defender.pay(base + extra, base + extra)
                return "parry", extra, base + extra
    if order.how != "none" and defender.can_defend(tables.DODGE_COST):
        defender.pay(tables.DODGE_COST, tables.DODGE_COST)
        return "dodge", 0, tables.DODGE_COST
    return "none", 0, 0


def suggested(do: str, place: tables.Place | None) -> int:
    if place is None:
        return tables.UNARMED_SEVERITY if do == "unarmed" else tables.DEFAULT_SEVERITY
    severity = tables.PLACES[place].severity
    return min(severity, tables.UNARMED_MOST) if do == "unarmed" else severity


def _wound_figures(
    action: Attack, ruling: SegmentsRuling, attacker: SegmentsSheet, defender: SegmentsSheet
) -> dict[str, Any]:
    """What the blow would do, clean and glancing, before any die is rolled."""
    aimed = suggested(action.do, action.place) if action.severity is None else action.severity
    lands = ruling.severity
    if lands is None and ruling.place:
        lands = suggested(action.do, ruling.place)
    place = ruling.place or action.place
    covered = ruling.covered
    if covered is None and not ruling.place:
        covered = action.covered
    if covered is None:
        covered = (tables.PLACES[place].part if place else "torso") in defender.covers
    armour = defender.armour if covered else "none"
    figure = ruling.figure
    if figure is None:
        figure = tables.wound_figure(action.do, attacker.strength, armour, action.blunt)
    return {
        "aimed": aimed,
        "clean": aimed if lands is None else lands,
        "glancing": max(0, aimed - 1) if lands is None else lands,
        "severity_ruled": ruling.severity is not None,
        "armour": armour,
        "figure": figure,
    }


def _saves_open(defender: Fighter) -> list[str]:
    sheet = defender.sheet
    if not (sheet.shield or sheet.bracer) or defender.status != "fighting":
        return []
    unused = {
        "shield": sheet.shield and not defender.shield_tried,
        "bracer": sheet.bracer and not defender.bracer_tried,
    }
    return [save for save, ready in unused.items() if ready and defender.can_defend(tables.SAVE_COST)]


def _try_saves(defender: Fighter, saves: list[str], cup: Cup, passed: dict[str, bool]) -> str | None:
    for save in saves:
        setattr(defender, f"{save}_tried", True)
        sides = tables.SAVE_DICE[save]
        passed[save] = cup.roll(save, defender.id, sides) == (sides,)
        if passed[save]:
            defender.pay(tables.SAVE_COST, tables.SAVE_COST)
            return save
    return None


class Blows:
    """The blows of one paid attack."""

    def __init__(
        self,
        attacker: Fighter,
        defender: Fighter,
        action: Attack,
        cup: Cup,
        effects: Sequence[Effect],
        options: SegmentsOptions,
        rulings: Rulings,
    ) -> None:
        self.attacker, self.defender, self.action = attacker, defender, action
        self.cup, self.effects, self.options, self.rulings = cup, effects, options, rulings
        self.parried = False

    def strike(self, number: int, blow: int, ruling: SegmentsRuling, cost: int) -> Event:
        """Play the blow and return its event. The caller applies the event's `harm` to the defender."""
        attacker, defender, action = self.attacker, self.defender, self.action
        facts: dict[str, Any] = {
            "do": action.do,
            "weapon": action.weapon,
            "place": ruling.place or action.place,
            "paired": action.paired,
            "cost": cost,
            "result": "immune",
            "harm": 0,
        }
        figures: dict[str, Any] = {"chance": "0"}
        questions: list[Question] = []
        spent = defender.spent
        if not defender.dancing or ruling.forces_a_hit:
            figures = self._set_up(ruling, facts)
            about = (attacker.id, number, blow)
            landing = self._roll(about, ruling, facts, figures, questions)
            facts["result"] = "miss"
            if landing != "miss":
                self._land(about, landing, ruling, facts, figures, questions)
        figures["defence_cost"] = defender.spent - spent
        facts["defence_cost"] = defender.combatant.unless_secret(figures["defence_cost"])
        rolls = self.cup.take()
        return Event("attack", attacker.id, defender.id, facts, figures, rolls, number, blow, (*questions,))

    def _set_up(self, ruling: SegmentsRuling, facts: dict[str, Any]) -> dict[str, Any]:
        """Everything that is known before the dice fall, from which the odds follow too."""
        action, defender = self.action, self.defender
        how, extra, paid = defend(defender, self.parried, ruling.bare_parry)
        self.parried = how == "parry"
        facts["defence"] = how
        potential, guard = potentials(action, self.attacker.sheet, defender.sheet)
        modifiers = terms(action, ruling, self.effects)
        attack = max(0, potential + sum(term[2] for term in modifiers)) if modifiers else potential
        guard = guard if paid else 0
        missile = isinstance(action, Missile)
        figures = _wound_figures(action, ruling, self.attacker.sheet, defender.sheet)
        figures.update(
            chance=odds.chance(attack - guard - extra, missile),
            potential=potential,
            terms=modifiers,
            attack=attack,
            guard=guard,
            extra=extra,
            missile=missile,
            saves=_saves_open(defender),
            save_from=defender.defence.save_from,
            bears=defender.sheet.pain_limit - pain(defender.wounds) if how != "helpless" else None,
        )
        return figures

    def _roll(
        self,
        about: tuple[str, int, int],
        ruling: SegmentsRuling,
        facts: dict[str, Any],
        figures: dict[str, Any],
        questions: list[Question],
    ) -> str:
        """Whether the blow is a miss, glancing or clean."""
        cup = self.cup
        first, second = cup.roll("attack", self.attacker.id, 10, 2)
        guard_dice = cup.roll("defence", self.defender.id, 6, 2)
        attack = figures["attack"] + (first + second) / 2
        defence = figures["guard"] + figures["extra"] + odds.defence_dice(guard_dice, figures["missile"])
        landing = odds.landing(attack - defence)
        facts["passed"] = {"attack": landing != "miss", "defence": landing == "miss"}
        if self.options.hits == "honour":
            question = self.rulings.ask(about, "hit", self.defender.id, landing, HIT_ANSWERS)
            questions.append(question)
            if question.answered:
                # The defender's answer replaces the dice, so their rolls are discarded.
                cup.take()
                facts["passed"], landing = {}, question.value
        if ruling.result == "miss":
            return "miss"
        return "glancing" if landing == "miss" and ruling.forces_a_hit else landing

    def _land(
        self,
        about: tuple[str, int, int],
        landing: str,
        ruling: SegmentsRuling,
        facts: dict[str, Any],
        figures: dict[str, Any],
        questions: list[Question],
    ) -> None:
        harm = odds.wound(figures[landing], figures["figure"]) if ruling.harm is None else ruling.harm
        facts["landing"] = landing
        decided = ruling.result == "hit" or ruling.harm is not None
        worth_a_try = figures["saves"] and harm >= figures["save_from"] and not decided
        if worth_a_try and (save := _try_saves(self.defender, figures["saves"], self.cup, facts["passed"])):
            facts.update(result="blocked", save=save)
            return
        if self.options.wounds == "honour" and ruling.harm is None:
            question = self.rulings.ask(about, "wound", self.defender.id, str(harm), WOUND_ANSWERS)
            questions.append(question)
            harm = int(question.value)
        facts.update(result="hit", harm=harm, note=ruling.note)

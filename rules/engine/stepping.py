"""What each of the GM's steps does to a fight."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from core.errors import Refusal, within
from core.messages import gettext_lazy as _
from core.shapes import Shape, parse
from rules.engine import effects, steps
from rules.engine.declarations import AboutABlow
from rules.engine.dice import Dice
from rules.engine.ruleset import Ruleset
from rules.engine.state import FLED, MAX_COMBATANTS, MAX_NAMES, Combatant, Event, Played, State


def take_steps(ruleset: Ruleset, opening: State, taken: Iterable[steps.Step], dice: Dice) -> Played:
    stepper = Stepper(ruleset, opening, dice)
    for step in taken:
        stepper.take(step)
    return stepper.events, stepper.state


class Stepper:
    """Takes one round's steps, one at a time."""

    def __init__(self, ruleset: Ruleset, opening: State, dice: Dice) -> None:
        self.ruleset, self.dice = ruleset, dice
        self.opening = self.state = opening
        self._events: list[Event] = []
        self._before = dict(opening.combatants)  # everyone as the round opened, or as they joined in it
        self._own_steps = Counter[str]()  # the ruleset's own steps so far, by combatant; it labels their dice

    def take(self, step: steps.Step) -> list[Event]:
        events, self.state = self._played(step)
        self._events += events
        self._before.setdefault(step.about, self.state.combatants[step.about])
        return events

    @property
    def events(self) -> list[Event]:
        """What the steps add up to. A change that a later step of the round took back is left out."""
        everyone = self.state.combatants
        in_sight = (one for one in self.opening.present() if not one.hidden)
        told = [event for one in in_sight for event in _news(one, everyone[one.id])]
        to_reveal = {who for who, one in self._before.items() if one.hidden and not everyone[who].hidden}
        for event in self._events:
            match event.kind:
                case "joined":
                    told.append(event._replace(facts={"side": everyone[event.who].side}))
                case "revealed" if event.who in to_reveal:
                    to_reveal.remove(event.who)
                    told.append(event)
                case "revealed":
                    pass
                case "left" | "returned" if not self._came_or_went(event.who):
                    pass
                case _:
                    told.append(event)
        return told

    def _came_or_went(self, who: str) -> bool:
        had_fled = who in self.opening.conditions and self.opening.conditions[who].status == FLED
        is_back = had_fled and self.state.conditions[who].status != FLED
        return is_back or self._before[who].left != self.state.combatants[who].left

    def _played(self, step: steps.Step) -> Played:
        ruleset, state = self.ruleset, self.state
        if isinstance(step, steps.Join):
            with within("combatant"):
                rolled, state = join(ruleset, state, step.combatant, self.dice)
            return [Event("joined", step.about, None, {"side": step.combatant.side}), *rolled], state

        one = state.find(step.about, "who")
        who = one.id
        match step:
            case AboutABlow():
                return [], state
            case steps.Leave():
                events = [] if one.left else [Event("left", who, None, {"reason": step.reason})]
                return events, state.with_combatant(who, left=True)
            case steps.Return():
                return _bring_back(ruleset, state, one)
            case steps.Hide():
                return [], state.with_combatant(who, hidden=True)
            case steps.Reveal():
                events = [Event("revealed", who, None, {})] if one.hidden else []
                return events, state.with_combatant(who, hidden=False)
            case steps.Rename():
                return [], _with_names(state, one, step.name, one.mask)
            case steps.Mask():
                return [], _with_names(state, one, one.name, step.mask)
            case steps.Unmask():
                return [], _with_names(state, one, one.name, "")
            case steps.ChangeSide():
                return [], state.with_combatant(who, side=step.side)
            case steps.Veil():
                return [], state.with_combatant(who, veiled=step.veiled)
            case steps.Position():
                return [], state.with_combatant(who, position=step.position)
            case steps.Correction():
                return _correct(ruleset, state, step)
            case steps.PutEffect():
                return effects.put(ruleset, state, step)
            case steps.LiftEffect():
                return effects.lift(ruleset, state, step)
        self._own_steps[who] += 1
        return ruleset.take_step(state, step, self._own_steps[who], self.dice)


def _news(was: Combatant, now: Combatant) -> Iterator[Event]:
    """The events for a change of name, side or visibility, in someone whom players could see."""
    names = {"was": was.public_name, "now": now.public_name}
    if now.hidden:
        yield Event("vanished", now.id, None, {"was": was.public_name})
        return
    if was.public_name != now.public_name:
        yield Event("unmasked" if was.mask and not now.mask else "renamed", now.id, None, names)
    if was.side != now.side:
        yield Event("changed_side", now.id, None, {"side": now.side})


def join(ruleset: Ruleset, state: State, entrant: steps.Entrant, dice: Dice) -> Played:
    who = entrant.who
    check_names(entrant.name, entrant.mask, entrant.npc, taken=state.ids())
    if len(state.combatants) >= MAX_COMBATANTS:
        raise Refusal(_("A fight holds at most {limit} combatants.", limit=MAX_COMBATANTS))
    if who in state.combatants:
        raise Refusal(_("Two combatants have the same id."), "id")
    with within("sheet"):
        entrant.sheet.check(state.house)
    combatant = Combatant(
        who,
        entrant.name,
        entrant.side,
        entrant.sheet,
        npc=entrant.npc,
        hidden=entrant.hidden,
        veiled=entrant.veiled,
        character=entrant.character,
        mask=entrant.mask,
    )
    with within("start"):
        events, condition = ruleset.enter(state, combatant, entrant.start, dice)
    combatants, conditions = {**state.combatants, who: combatant}, {**state.conditions, who: condition}
    return events, replace(state, combatants=combatants, conditions=conditions)


def check_names(name: str, mask: str, npc: bool, taken: Container[str]) -> None:
    """Refuse a name or mask that is taken: scripts and the API use either to mean one combatant."""
    for field, wanted in (("name", name), ("mask", mask)):
        if wanted in taken:
            raise Refusal(_('The name "{name}" is taken in this fight.', name=wanted), field)
    if mask == name:
        raise Refusal(_("A mask must differ from the real name."))
    if mask and not npc:
        raise Refusal(_("Only an NPC can be shown under a mask."), "mask")


def _with_names(state: State, one: Combatant, name: str, mask: str) -> State:
    if (name, mask) == (one.name, one.mask):
        return state
    others = [other for other in state.combatants.values() if other is not one]
    check_names(name, mask, one.npc, {each for other in others for each in (other.name, other.public_name)})
    former = tuple(dict.fromkeys((*one.former, one.name, one.public_name)))
    if len(former) > MAX_NAMES:
        raise Refusal(_("There are too many. The limit is {limit}.", limit=MAX_NAMES))
    return state.with_combatant(one.id, name=name, mask=mask, former=former)


def _bring_back(ruleset: Ruleset, state: State, one: Combatant) -> Played:
    condition = state.conditions[one.id]
    if not (one.left or condition.status == FLED):
        return [], state
    if condition.status == FLED:
        state = state.with_condition(one.id, replace(condition, status="fighting"))
        state = state.with_condition(one.id, ruleset.settle(state, one.id))
    return [Event("returned", one.id, None, {})], state.with_combatant(one.id, left=False)


def figures_of(ruleset: Ruleset, condition: object) -> Shape:
    """The part of a condition that the GM can correct."""
    shape = ruleset.figures_shape
    return shape.model_construct(**{name: getattr(condition, name) for name in shape.model_fields})


def _correct(ruleset: Ruleset, state: State, step: steps.Correction) -> Played:
    who = step.who
    old_sheet, old_figures = state.combatants[who].sheet, figures_of(ruleset, state.conditions[who])
    with within("sheet"):
        sheet = parse(ruleset.sheet_shape, {**old_sheet.dump(), **step.sheet})
        sheet.check(state.house)
    with within("figures"):
        figures = parse(ruleset.figures_shape, {**old_figures.dump(), **step.figures})
    called_for = ruleset.settle(state, who).status
    condition = replace(state.conditions[who], **{key: getattr(figures, key) for key in step.figures})
    state = state.with_combatant(who, sheet=sheet).with_condition(who, condition)
    settled = ruleset.settle(state, who)
    # A status that the GM set by hand stays until a correction changes what the figures imply.
    if "status" in step.figures or settled.status == called_for:
        settled = replace(settled, status=condition.status)
    changes = {
        "figures": _changed(old_figures, figures_of(ruleset, settled)),
        "sheet": _changed(old_sheet, sheet),
    }
    event = Event("correction", who, None, {"reason": step.reason}, changes)
    return [event], state.with_condition(who, settled)


def _changed(old: Shape, new: Shape) -> list[list[object]]:
    before, after = old.dump(), new.dump()
    return [[key, before[key], value] for key, value in after.items() if value != before[key]]

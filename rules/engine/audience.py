"""The one way out. Whatever a page, stream, API answer or post tells, it takes from `show`."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from core.messages import Message, Name, current_language
from core.messages import gettext_lazy as _
from rules.engine import common_words
from rules.engine.declarations import Declaration
from rules.engine.dice import Roll
from rules.engine.display import Odds, Standing, Wording
from rules.engine.ruleset import Ruleset
from rules.engine.state import Combatant, Event, State

UNSEEN = ""  # stands in an event for a name that the reader may not know


@dataclass(frozen=True)
class Audience:
    is_gm: bool = False
    characters: frozenset[str] = frozenset()  # those whom the reader plays
    odds: bool = True  # whether players are told their chances
    open_declarations: bool = True  # whether players see each other's

    def plays(self, combatant: Combatant) -> bool:
        return not combatant.npc and combatant.character in self.characters

    def sees(self, combatant: Combatant) -> bool:
        return self.is_gm or not combatant.hidden or self.plays(combatant)

    def sees_figures(self, combatant: Combatant) -> bool:
        return self.is_gm or self.plays(combatant) or not (combatant.hidden or combatant.veiled)

    def sees_declaration(self, combatant: Combatant) -> bool:
        public = self.open_declarations and not combatant.npc and not combatant.hidden
        return self.is_gm or self.plays(combatant) or public


GM = Audience(is_gm=True)
PUBLIC = Audience()


class Card(NamedTuple):
    id: str
    name: str
    side: str
    npc: bool
    hidden: bool
    veiled: bool
    own: bool
    position: str
    standing: Standing
    effects: tuple[Message, ...]
    declared: bool | None  # None where the reader may not know
    declaration: Declaration | None
    plan: tuple[Message, ...]


@dataclass(frozen=True)
class Line:
    """An event as one audience may know it, worded when asked."""

    ruleset: Ruleset
    event: Event
    number: int | None  # None for what follows from the line before
    first_roll: int  # the public number of its first roll in the round
    with_odds: bool
    index: int  # its place among all the round's events. For the server alone: it counts hidden ones.

    @cached_property
    def key(self) -> str:
        """All that its wording, marks and odds follow from: the same in the draft and once published."""
        return json.dumps([current_language(), self.ruleset.name, self.with_odds, self.event], sort_keys=True)

    @cached_property
    def wording(self) -> Wording:
        return common_words.describe(
            self.ruleset, self.event, _name(self.event.who), _name(self.event.target)
        )

    @cached_property
    def marks(self) -> list[Message]:
        return list(common_words.marks(self.event))

    @property
    def rolls(self) -> list[tuple[int, Roll]]:
        return list(enumerate(self.event.rolls, self.first_roll))

    @property
    def chance(self) -> Fraction | None:
        figures = self.event.figures or {}
        return Fraction(figures["chance"]) if self.with_odds and "chance" in figures else None

    @property
    def has_odds(self) -> bool:
        return self.with_odds and self.event.kind == "attack" and "chance" in (self.event.figures or {})

    @cached_property
    def odds(self) -> Odds | None:
        return self.ruleset.odds(self.event) if self.has_odds else None


@dataclass(frozen=True)
class Scene:
    """The combatants of a state, and the events that led to it, as one audience may know them."""

    ruleset: Ruleset
    audience: Audience
    lines: list[Line]
    _state: State
    _declarations: list[Declaration]
    _declared: frozenset[str]

    @cached_property
    def cards(self) -> list[Card]:
        """In the order of initiative where there is one, else of joining."""
        state = self._state
        standings = self.ruleset.standings(state, self._declarations)
        declarations = {declaration.who: declaration for declaration in self._declarations}
        names = self.ruleset.in_order(state) or [combatant.name for combatant in state.present()]
        return [self._card(state.combatants[name], standings[name], declarations.get(name)) for name in names]

    @property
    def sides(self) -> dict[str, list[Card]]:
        sides: dict[str, list[Card]] = {combatant.side: [] for combatant in self._state.present()}
        for card in self.cards:
            sides[card.side].append(card)
        return sides

    @property
    def by_initiative(self) -> bool:
        return self.ruleset.in_order(self._state) is not None

    @property
    def options(self) -> object:
        return self._state.options

    @property
    def rules_in_use(self) -> list[Message]:
        """Told from open sheets alone: a house figure could give away a secret weapon."""
        return self.ruleset.describe_rules(_only(self._state, self.audience.sees_figures))

    def _card(self, combatant: Combatant, standing: Standing, declaration: Declaration | None) -> Card:
        audience = self.audience
        borne = self._state.effects.get(combatant.name, ())
        if not audience.sees_figures(combatant):
            standing = _in_words(standing)
            borne = tuple(replace(effect, modifier=0) for effect in borne)
        return Card(
            id=combatant.id,
            name=combatant.name,
            side=combatant.side,
            npc=combatant.npc,
            hidden=combatant.hidden,
            veiled=combatant.veiled,
            own=audience.plays(combatant),
            position=combatant.position,
            standing=standing,
            effects=(*standing.effects, *(common_words.describe_effect(self.ruleset, one) for one in borne)),
            declared=combatant.name in self._declared if audience.is_gm or not combatant.npc else None,
            declaration=declaration,
            plan=tuple(self.ruleset.describe_plan(declaration)) if declaration else (),
        )


def show(
    ruleset: Ruleset,
    audience: Audience,
    state: State,
    events: Sequence[Event] = (),
    declarations: Sequence[Declaration] = (),
) -> Scene:
    """What `audience` may know of `state`, of the events that led to it, and of what is declared in it.

    Who is hidden is read from `state`, so a round published while someone was hidden stays silent on them.
    """
    return Scene(
        ruleset,
        audience,
        list(_lines(ruleset, audience, state, events)),
        known_state(audience, state),
        known_declarations(audience, state, declarations),
        frozenset(declaration.who for declaration in declarations),
    )


def known_state(audience: Audience, state: State) -> State:
    """The fight without those whom the audience cannot see: naming one is then naming a stranger."""
    return state if audience.is_gm else _only(state, audience.sees)


def known_declarations(
    audience: Audience, state: State, declarations: Sequence[Declaration]
) -> list[Declaration]:
    def known(declaration: Declaration) -> bool:
        named = (state.combatants.get(name) for _where, name in declaration.named())
        return audience.sees_declaration(state.combatants[declaration.who]) and (
            audience.is_gm or all(combatant and audience.sees(combatant) for combatant in named)
        )

    return [each for each in declarations if each.who in state.combatants and known(each)]


def _only(state: State, wanted: Callable[[Combatant], bool]) -> State:
    combatants = {name: combatant for name, combatant in state.combatants.items() if wanted(combatant)}
    return replace(
        state,
        combatants=combatants,
        conditions={name: state.conditions[name] for name in combatants},
        effects={name: borne for name, borne in state.effects.items() if name in combatants},
    )


def _in_words(standing: Standing) -> Standing:
    mount = standing.mount and (standing.mount[0], _in_words(standing.mount[1]))
    return Standing(*standing[:6], mount=mount)


def _lines(ruleset: Ruleset, audience: Audience, state: State, events: Sequence[Event]) -> Iterator[Line]:
    number, first_roll, follows_shown = 0, 1, False
    for index, whole in enumerate(events):
        public = _filtered(PUBLIC, state, whole)
        event = (
            whole if audience.is_gm else _filtered(audience, state, whole) if audience.characters else public
        )
        if event is not None:
            aside = event.aside and follows_shown
            number += not aside
            yield Line(
                ruleset, event, None if aside else number, first_roll, audience.is_gm or audience.odds, index
            )
        if not whole.aside:
            follows_shown = event is not None
        # Roll numbers are the public's for every reader, so that all can cite the same one.
        first_roll += len(public.rolls) if public else 0


def _filtered(audience: Audience, state: State, event: Event) -> Event | None:
    everyone = state.combatants
    names = {event.who, event.target, *(roll.by for roll in event.rolls)}
    involved = [everyone[name] for name in names if name]
    if all(map(audience.sees_figures, involved)):
        return event
    unseen = {combatant.name for combatant in involved if not audience.sees(combatant)}
    felt = event.target not in {None, *unseen} and (event.kind == "attack" or event.facts.get("hostile"))
    if event.who in unseen and not felt:
        return None
    return event._replace(
        who=UNSEEN if event.who in unseen else event.who,
        target=UNSEEN if event.target in unseen else event.target,
        figures=None,
        rolls=tuple(_bare(roll, unseen) for roll in event.rolls if not (roll.entered and roll.position)),
        questions=tuple(question for question in event.questions if question.of not in unseen),
    )


def _bare(roll: Roll, unseen: set[str]) -> Roll:
    """A roll without its range, whose ends are someone's figures."""
    if roll.position is not None:
        roll = Roll(roll.purpose, roll.by, roll.label, 1000, (roll.position,))
    return roll._replace(by=UNSEEN if roll.by in unseen else roll.by, refused=None)


def _name(name: str | None) -> object:
    return _("someone unseen") if name == UNSEEN else name and Name(name)

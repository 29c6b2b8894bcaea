"""The audience filter: `show` removes a fight's secrets for every page, stream, API reply and post."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from core.messages import Message, Name, current_language, joined
from core.messages import gettext_lazy as _
from rules.engine import common_words, effects, turns, waiting
from rules.engine.closing import marked
from rules.engine.declarations import Declaration
from rules.engine.dice import Roll
from rules.engine.display import Caption, Odds, Standing, Wording
from rules.engine.references import references, swapped
from rules.engine.ruleset import Ruleset
from rules.engine.state import FLED, Combatant, Event, Secrecy, SecretTest, State

UNSEEN = ""  # stands in an event for someone whom the reader may not know of


@dataclass(frozen=True)
class Audience:
    """Who is reading: a GM, the player of some characters, or the public."""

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

    def is_let_into(self, secrecy: Secrecy | None, about: Combatant) -> bool:
        return self.is_gm or secrecy is None or (secrecy == "player" and self.plays(about))

    def sees_declaration(self, combatant: Combatant) -> bool:
        public = self.open_declarations and not combatant.npc and not combatant.hidden
        return self.is_gm or self.plays(combatant) or public


GM = Audience(is_gm=True)
PUBLIC = Audience()


class Card(NamedTuple):
    """A combatant as one audience may know them."""

    id: str
    name: str
    mask: str  # for GMs alone: everyone else gets the mask as the name
    side: str
    npc: bool
    hidden: bool
    veiled: bool
    own: bool
    position: str
    standing: Standing
    effects: tuple[Message, ...]
    mere_notes: tuple[Message, ...]  # for GMs alone: those of `effects` that change no figure
    declared: bool | None  # None where the reader may not know
    declaration: Declaration | None
    plan: tuple[Message, ...]
    turn: turns.Turn = ""  # post by post
    waiting: int = 0  # blows, on them
    missed: int = 0  # posts in a row

    @property
    def forfeited(self) -> bool:
        """Whether an opponent may claim the fight from them."""
        return self.standing.fighting and not self.npc and self.missed >= turns.FORFEIT_AFTER

    @property
    def awaited(self) -> bool:
        """Whether the round waits for them. It never does for the hidden: the delay would betray them."""
        owes = self.turn == "due" if self.turn else self.declared is False
        return self.standing.acts and not self.hidden and owes


@dataclass(frozen=True)
class Line:
    """An event as one audience may know it, worded when asked."""

    ruleset: Ruleset
    event: Event
    names: Mapping[str, str]  # by id, as this audience knows them
    number: int | None  # None for an aside, such as a knock-out under the blow that caused it
    first_roll: int  # the public number of its first roll in the round
    with_odds: bool
    index: int  # its place among all the round's events; never sent to players, as it counts hidden ones
    notes: tuple[Message, ...] | None = None  # how it differs from the first draft, where that is known

    @cached_property
    def key(self) -> str:
        """A cache key for the line's wording, marks and odds. Publishing the draft does not change it."""
        given = [current_language(), self.ruleset.name, self.with_odds, self.event, self.who, self.target]
        return json.dumps([*given, self.notes], sort_keys=True, default=str)

    @property
    def who(self) -> str:
        """The name of the combatant who acts, or `UNSEEN`."""
        return self.names.get(self.event.who, UNSEEN)

    @property
    def target(self) -> str | None:
        return self.event.target and self.names[self.event.target]

    @property
    def secret(self) -> Secrecy | None:
        return self.event.facts.get("secret")

    @cached_property
    def wording(self) -> Wording:
        return common_words.describe(self.ruleset, self.event, _name(self.who), _name(self.target))

    @cached_property
    def marks(self) -> list[Message]:
        common = common_words.marks(self.event, compared=self.notes is not None)
        return [*self.wording.marks, *common, *(self.notes or ())]

    @property
    def told(self) -> Message:
        """Its text and outcome in one."""
        text, outcome = self.wording[:2]
        return joined([text, outcome], " — ") if outcome else text

    @property
    def rolls(self) -> list[tuple[int, Roll]]:
        """The line's rolls, each with its public number, and with a name instead of an id in `by`."""
        named = (roll._replace(by=self.names.get(roll.by, UNSEEN)) for roll in self.event.rolls)
        return list(enumerate(named, self.first_roll))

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
    names: Mapping[str, str]  # by id, for everyone whom this audience knows of
    declarations: list[Declaration]  # those that this audience may read, in posting order
    incoming: list[Line]  # the blows that wait, oldest first
    _state: State
    _declared: frozenset[str]
    _astray: frozenset[str]  # those who aim at someone whose joining was undone

    @cached_property
    def cards(self) -> list[Card]:
        """Everyone's card, in the order of initiative where there is one, else of joining."""
        state = self._state
        standings = self.ruleset.standings(state, self.declarations)
        declarations = {declaration.who: declaration for declaration in self.declarations}
        order = self.ruleset.in_order(state) or [combatant.id for combatant in state.present()]
        return [self._card(state.combatants[who], standings[who], declarations.get(who)) for who in order]

    def with_notes(self, notes: Callable[[Line], tuple[Message, ...]]) -> "Scene":
        return replace(self, lines=[replace(line, notes=notes(line)) for line in self.lines])

    def card(self, who: str) -> Card | None:
        return next((card for card in self.cards if card.id == who), None)

    @property
    def awaited(self) -> list[Card]:
        """Those whom the round still waits for, as far as this audience may know."""
        return [card for card in self.cards if card.awaited]

    @property
    def by_posts(self) -> bool:
        return self._state.posting is not None

    @property
    def round(self) -> int:
        """The round that is open."""
        return self._state.round

    @property
    def caption(self) -> Caption:
        """Of the move that led here."""
        made = self._state.posting
        return Caption(made.round, made.posters, made.halved) if made else Caption(self._state.round - 1)

    def told_with(self, move: int) -> tuple[int, ...]:
        """The earlier moves that the forum post of this one tells too."""
        told = self._state.posting.told.values() if self._state.posting else ()
        return next((moves[:-1] for moves in told if moves[-1] == move), ())

    @property
    def decided(self) -> bool:
        """As far as this audience knows: someone hidden may still be fighting."""
        return turns.is_decided(self.ruleset, self._state)

    @property
    def victor(self) -> str | None:
        """The only side that is still fighting, of several."""
        standing = [
            side for side, cards in self.sides.items() if any(card.standing.fighting for card in cards)
        ]
        return standing[0] if len(standing) == 1 < len(self.sides) else None

    def incoming_on(self, who: str) -> list[Line]:
        return [line for line in self.incoming if line.event.target == who]

    @cached_property
    def _turns(self) -> dict[str, turns.Turn]:
        return turns.turns(self.ruleset, self._state)

    @property
    def absent(self) -> list[Combatant]:
        """Those who were removed and can be brought back. Empty for anyone but a GM."""
        return [one for one in self._state.combatants.values() if one.left and self.audience.is_gm]

    @cached_property
    def secret_tests(self) -> list[tuple[SecretTest, Line]]:
        """Those that a GM can still show, newest first. Empty for anyone else."""
        tests = [each for each in reversed(self._state.secret_tests) if not each.shown]
        events = [Event.load(each.event) for each in tests]
        return list(zip(tests, _lines(self.ruleset, GM, self._state, events, self.names), strict=True))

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
        """The rules to list in the opening post. Secret sheets are ignored, lest a weapon be given away."""
        return self.ruleset.describe_rules(_only(self._state, self.audience.sees_figures))

    def _card(self, combatant: Combatant, standing: Standing, declaration: Declaration | None) -> Card:
        audience = self.audience
        borne = self._state.effects.get(combatant.id, ())
        if not audience.is_let_into("player", combatant):
            borne = tuple(effect for effect in borne if not effect.secret)
        if combatant.yielded and standing.status == FLED:
            standing = standing._replace(label=_("yielded"))
        if not audience.sees_figures(combatant):
            standing = _in_words(standing)
            borne = tuple(replace(effect, modifier=0) for effect in borne)
        worded = {one: common_words.describe_effect(self.ruleset, one) for one in borne}
        notes = (worded[one] for one in borne if effects.is_note(self.ruleset, self._state, one))
        plan = [*self.ruleset.describe_plan(swapped(declaration, self.names))] if declaration else []
        if combatant.id in self._astray and (audience.is_gm or audience.plays(combatant)):
            plan.append(_("A target of this declaration is no longer in the fight. Declare again."))
        return Card(
            id=combatant.id,
            name=combatant.name,
            mask=combatant.mask,
            side=combatant.side,
            npc=combatant.npc,
            hidden=combatant.hidden,
            veiled=combatant.veiled,
            own=audience.plays(combatant),
            position=combatant.position,
            standing=standing,
            effects=(*standing.effects, *worded.values()),
            mere_notes=tuple(notes) if audience.is_gm else (),
            declared=combatant.id in self._declared if audience.is_gm or not combatant.npc else None,
            declaration=declaration,
            plan=tuple(plan),
            turn=self._turns.get(combatant.id, ""),
            waiting=len(self.incoming_on(combatant.id)),
            missed=self._state.posting.missed.get(combatant.id, 0) if self._state.posting else 0,
        )


def show(
    ruleset: Ruleset,
    audience: Audience,
    state: State,
    events: Sequence[Event] = (),
    declarations: Sequence[Declaration] = (),
    strangers: Mapping[str, str] | None = None,
) -> Scene:
    """What `audience` may know of `state`, of the events that led to it, and of what is declared in it.

    Names and secrets are read from `state`, so a published round keeps those that it was published with.
    `strangers` names, for GMs, targets who are not in the fight because their joining was undone.
    """
    known = known_state(audience, state)
    # A player who aimed at someone before they hid can still read their own declaration.
    vanished = {event.who: event.facts["was"] for event in events if event.kind == "vanished"}
    names = {**((strangers or {}) if audience.is_gm else vanished), **known.names()}

    def readable(declaration: Declaration) -> bool:
        maker = state.combatants.get(declaration.who)
        if maker is None or not audience.sees_declaration(maker):
            return False
        return audience.is_gm or all(who in names for _where, who in references(declaration))

    return Scene(
        ruleset,
        audience,
        list(_lines(ruleset, audience, state, events, names)),
        names,
        list(filter(readable, declarations)),
        list(_lines(ruleset, audience, state, _announced(ruleset, state), names)),
        known,
        frozenset(declaration.who for declaration in declarations),
        frozenset(
            each.who
            for each in declarations
            if any(who not in state.combatants for _where, who in references(each))
        ),
    )


def _announced(ruleset: Ruleset, state: State) -> list[Event]:
    blows = waiting.blows(state)
    events = [waiting.rules_of(ruleset).announce(blow) for blow in blows]
    return marked(events, waiting.rulings_on(ruleset, blows))


def known_state(audience: Audience, state: State) -> State:
    """The fight as the audience knows it: the hidden are not in it, and a mask is its wearer's only name."""
    if audience.is_gm:
        return state
    seen = _only(state, audience.sees)
    combatants = {
        who: replace(one, name=one.public_name, mask="", former=()) if one.mask or one.former else one
        for who, one in seen.combatants.items()
    }
    return replace(seen, combatants=combatants, secret_tests=())


def _only(state: State, wanted: Callable[[Combatant], bool]) -> State:
    combatants = {who: combatant for who, combatant in state.combatants.items() if wanted(combatant)}
    return replace(
        state,
        combatants=combatants,
        conditions={who: state.conditions[who] for who in combatants},
        effects={who: borne for who, borne in state.effects.items() if who in combatants},
    )


def _in_words(standing: Standing) -> Standing:
    mount = standing.mount and (standing.mount[0], _in_words(standing.mount[1]))
    return Standing(*standing[:6], mount=mount)


def _lines(
    ruleset: Ruleset, audience: Audience, state: State, events: Sequence[Event], names: Mapping[str, str]
) -> Iterator[Line]:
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
                ruleset,
                event,
                names if audience.is_gm or "known_as" not in event.facts else {**names, **_known_as(event)},
                None if aside else number,
                first_roll,
                audience.is_gm or audience.odds,
                index,
            )
        if not whole.aside:
            follows_shown = event is not None
        # Roll numbers are the public's for every reader, so that all can cite the same one.
        first_roll += len(public.rolls) if public else 0


def _filtered(audience: Audience, state: State, event: Event) -> Event | None:
    everyone = state.combatants
    if not audience.is_let_into(event.facts.get("secret"), everyone[event.who]):
        return None
    ids = {event.who, event.target, *(roll.by for roll in event.rolls)}
    involved = [everyone[who] for who in ids if who]
    if all(map(audience.sees_figures, involved)):
        return event
    unseen = {combatant.id for combatant in involved if not audience.sees(combatant)}
    unseen -= _known_as(event).keys()
    reaches = event.kind == "attack" or event.facts.get("hostile") or "from_round" in event.facts
    if event.who in unseen and not (reaches and event.target not in {None, *unseen}):
        return None
    return event._replace(
        who=UNSEEN if event.who in unseen else event.who,
        target=UNSEEN if event.target in unseen else event.target,
        figures=None,
        rolls=tuple(_bare(roll, unseen) for roll in event.rolls if not (roll.entered and roll.position)),
        questions=tuple(question for question in event.questions if question.of not in unseen),
    )


def _known_as(event: Event) -> dict[str, str]:
    """By id: the names that players knew people by at this event, where those went into hiding after it."""
    names = event.facts.get("known_as", {})
    return {who: names[role] for role, who in event.roles.items() if role in names}


def _bare(roll: Roll, unseen: set[str]) -> Roll:
    """The roll without its range or an unseen roller. A range would give away someone's figures."""
    if roll.position is not None:
        roll = Roll(roll.purpose, roll.by, roll.label, 1000, (roll.position,))
    return roll._replace(by=UNSEEN if roll.by in unseen else roll.by, refused=None)


def _name(name: str | None) -> object:
    return _("someone unseen") if name == UNSEEN else name and Name(name)

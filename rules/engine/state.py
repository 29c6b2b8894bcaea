"""A fight between rounds, and what happens in one. Names are the keys: a fight never reuses one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

from typing_extensions import TypeVar

from core.errors import Refusal
from core.messages import gettext_lazy as _
from rules.engine.dice import Roll

MAX_COMBATANTS = 200
MAX_ROUNDS = 1000
MAX_ACTIONS = 30
MAX_EFFECTS = 50  # that the GM puts on one combatant

SheetT = TypeVar("SheetT", default=Any)
ConditionT = TypeVar("ConditionT", default=Any)
OptionsT = TypeVar("OptionsT", default=Any)
HouseT = TypeVar("HouseT", default=Any)


@dataclass(frozen=True, slots=True)
class Effect:
    name: str
    until: int | None  # it ends with this round; None lasts the whole fight
    modifier: int = 0  # on the bearer's own attacks

    def ends_by(self, round_number: int) -> bool:
        return self.until is not None and self.until <= round_number


@dataclass(frozen=True, slots=True)
class Combatant(Generic[SheetT]):
    id: str  # random: it labels their dice, and stands for them in addresses
    name: str
    side: str
    sheet: SheetT
    npc: bool = False
    hidden: bool = False
    veiled: bool = False  # players see their figures only as words
    left: bool = False
    character: str = ""  # the stored character that they were made from
    position: str = ""


@dataclass(frozen=True, slots=True)
class State(Generic[SheetT, ConditionT, OptionsT, HouseT]):
    """Who is in the fight seldom changes and their condition always does, so the two are kept apart."""

    round: int  # the one that is to be played next
    options: OptionsT
    house: HouseT
    combatants: Mapping[str, Combatant[SheetT]]  # in the order of joining
    conditions: Mapping[str, ConditionT]
    effects: Mapping[str, tuple[Effect, ...]]  # only of those who have any

    def present(self) -> list[Combatant[SheetT]]:
        return [combatant for combatant in self.combatants.values() if not combatant.left]

    def find(self, name: str, *where: str | int) -> Combatant[SheetT]:
        if name not in self.combatants:
            raise Refusal(_('no combatant is called "{name}"', name=name), *where)
        return self.combatants[name]


class Question(NamedTuple):
    """Something that a person decides. The event shows what follows from `value`."""

    key: str
    of: str | None  # whose player is asked; None asks the GM
    value: str  # the answer, or the default while there is none
    answered: bool


class Event(NamedTuple):
    """One thing that happened, as JSON-ready data.

    The audience filter relies on two rules: combatants are named only in `who`, `target` and a roll's
    `by`, and whatever would give away someone's figures is in `figures`, not in `facts`.

    An `attack` has the facts `result` and `harm` and the figure `chance`. The fact `passed` says, by a
    roll's purpose, whether it succeeded.
    """

    kind: str
    who: str
    target: str | None
    facts: dict[str, Any]
    figures: dict[str, Any] | None = None
    rolls: tuple[Roll, ...] = ()
    action: int | None = None  # with `who` and `blow`, what a ruling attaches to
    blow: int = 1
    questions: tuple[Question, ...] = ()
    aside: bool = False  # follows from the event before it, and gets no number of its own

    def dump(self) -> dict[str, Any]:
        return {
            **self._asdict(),
            "rolls": [{**roll._asdict(), "faces": list(roll.faces)} for roll in self.rolls],
            "questions": [question._asdict() for question in self.questions],
        }

    @classmethod
    def load(cls, data: Mapping[str, Any]) -> "Event":
        rolls = tuple(Roll(**{**roll, "faces": tuple(roll["faces"])}) for roll in data["rolls"])
        questions = tuple(Question(**question) for question in data["questions"])
        return cls(**{**data, "rolls": rolls, "questions": questions})

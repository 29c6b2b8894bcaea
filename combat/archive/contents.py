"""The stored documents inside a campaign file: each is read through its shape, and comes out whole."""

import re
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Annotated, Any, TypeVar

from pydantic import ConfigDict, Field, StringConstraints

from combat.archive.layout import Json, Key, Number
from combat.archive.packing import damaged
from combat.models import Entry
from core.errors import within
from core.shapes import Flag, Sentence, Shape, Title, Whole, parse
from rules.engine import resolving
from rules.engine.declarations import ActionId, Blow, Declaration
from rules.engine.ruleset import Ruleset
from rules.engine.script import Narration
from rules.engine.state import MAX_COMBATANTS, Event, State

T = TypeVar("T")
Kind = Entry.Kind
LARGEST = 2_000_000  # above any figure in a fight; working out odds takes time in proportion
Figure = Annotated[Whole, Field(ge=-LARGEST, le=LARGEST)]
Count = Annotated[Whole, Field(ge=0, le=1000)]


class _Roll(Shape):
    purpose: Title
    by: Title
    label: Annotated[str, StringConstraints(max_length=200)]
    sides: Annotated[Figure, Field(ge=1)]
    faces: Annotated[list[Figure], Field(min_length=1, max_length=1000)]
    entered: Count
    low: Figure
    position: Count | None
    refused: Figure | None


class _Question(Shape):
    key: Title
    of: Title | None
    value: Sentence
    answered: Flag


class _Facts(Shape):
    """Those that are read outside the rulesets."""

    model_config = ConfigDict(extra="allow")

    passed: dict[str, Flag] = Field(default_factory=dict)
    harm: Figure | None = None


class _Event(Shape):
    kind: Title
    who: Title
    target: Title | None
    facts: Json
    figures: Json | None
    rolls: list[_Roll]
    action: ActionId | None
    blow: Blow
    questions: list[_Question]
    aside: Flag


class _Combatant(Shape):
    id: Key
    name: Title
    side: Title
    position: Sentence


class _Effect(Shape):
    name: Title
    until: Figure | None
    modifier: Figure


class _Declared(Shape):
    declarations: list[Json]


class _Stepped(Shape):
    steps: Annotated[list[Json], Field(min_length=1)]


class _About(Shape):
    who: Title


class _Ordered(Shape):
    names: list[Title]


class _Narrated(Shape):
    number: Number | None
    text: Narration


class _Configured(Shape):
    changed: list[Title]


class _Ended(Shape):
    sheets: dict[Key, tuple[Json, Json]]


class _Undone(Shape):
    reason: str


ENTRY_DATA: dict[str, type[Shape]] = {
    Kind.DECLARE: _Declared,
    Kind.WITHDRAW: _About,
    Kind.ORDER: _Ordered,
    Kind.STEPS: _Stepped,
    Kind.ADMIT: _About,
    Kind.NARRATE: _Narrated,
    Kind.SETTINGS: _Configured,
    Kind.END: _Ended,
    Kind.UNDO: _Undone,
}


def require(condition: object, *where: str | int) -> None:
    if not condition:
        with within(*where):
            raise damaged()


def each(read: Callable[[Any], T], items: Iterable[Any], *where: str | int) -> list[T]:
    found = []
    for place, item in enumerate(items):
        with within(*where, place):
            found.append(read(item))
    return found


def stored_declaration(declaration: Declaration) -> Json:
    """Rulings attach to action ids, so a stored action always has one."""
    actions = [action.dump() | {"id": number} for number, action in declaration.numbered()]
    return declaration.dump() | {"actions": actions}


def declarations(ruleset: Ruleset, items: list[Json]) -> list[Json]:
    return each(
        lambda item: stored_declaration(parse(ruleset.declaration_shape, item)), items, "declarations"
    )


def steps(ruleset: Ruleset, items: list[Json]) -> list[Json]:
    return each(lambda item: ruleset.parse_step(item).dump(), items, "steps")


def entry_data(ruleset: Ruleset, kind: str, data: Json) -> Json:
    data = parse(ENTRY_DATA.get(kind, Shape), data).dump()
    match kind:
        case Kind.DECLARE:
            return {"declarations": declarations(ruleset, data["declarations"])}
        case Kind.STEPS:
            return {"steps": steps(ruleset, data["steps"])}
        case Kind.END:
            kept = data["sheets"].items()
            return {"sheets": {key: [parse(ruleset.sheet_shape, x).dump() for x in two] for key, two in kept}}
    return data


def state(ruleset: Ruleset, data: Json) -> State:
    read = ruleset.load_state(data)
    everyone = read.combatants
    require(len(data["combatants"]) == len({one.id for one in everyone.values()}) <= MAX_COMBATANTS)
    require(everyone.keys() == read.conditions.keys() >= read.effects.keys())
    require(_modest(data["conditions"]), "conditions")
    for place, (name, combatant) in enumerate(everyone.items()):
        with within("combatants", place):
            parse(_Combatant, {key: getattr(combatant, key) for key in _Combatant.model_fields})
            combatant.sheet.check(read.house)
        with within("conditions", name):
            parse(ruleset.figures_shape, vars(resolving.figures_of(ruleset, read.conditions[name])))
        each(lambda effect: parse(_Effect, asdict(effect)), read.effects.get(name, ()), "effects", name)
    return read


def event(ruleset: Ruleset, data: Json) -> Event:
    read = Event.load(parse(_Event, data).dump())
    with within("facts"):
        parse(_Facts, read.facts)
    require(_modest(read.facts) and _modest(read.figures))
    require(re.fullmatch(r"\d{1,40}(/\d{1,40})?", (read.figures or {}).get("chance", "0")), "figures")
    require(all(roll.purpose in ruleset.roll_names for roll in read.rolls), "rolls")
    return read


def _modest(value: object) -> bool:
    if isinstance(value, dict):
        return all(map(_modest, value.values()))
    if isinstance(value, list):
        return all(map(_modest, value))
    return not isinstance(value, int | float) or abs(value) <= LARGEST

"""Whom the seats of a line-up face. A start says so by name, so it has to follow the line-up's changes."""

from collections.abc import Iterable, Mapping

from combat.state.lineup import Lineup, Seat
from combat.state.payloads import Json
from core.shapes import Picks, asked
from rules.engine.ruleset import Ruleset
from rules.engine.state import Combatant

OPPONENTS = "opponents"


def picks(there: Iterable[Seat | Combatant], side: str | None = None) -> Picks:
    """The list that a start's form offers someone of this side, or a newcomer whose side is not known yet."""
    return {OPPONENTS: {one.name: one.name for one in there if one.side != side}}


def renamed(ruleset: Ruleset, start: Json, names: Mapping[str, str | None]) -> Json:
    """The start, facing its opponent under their new name. None stands for someone who has gone."""
    for field in _fields(ruleset):
        if start.get(field) in names:
            start = _facing(start, field, names[start[field]])
    return start


def with_renamed(ruleset: Ruleset, seats: Iterable[Seat], names: Mapping[str, str | None]) -> list[Seat]:
    return [seat.model_copy(update={"start": renamed(ruleset, seat.start, names)}) for seat in seats]


def followed(ruleset: Ruleset, before: Lineup, after: Lineup) -> Lineup:
    """`after`, in which everyone faces the same seat as before, or nobody if that one was removed."""
    now = {seat.id: seat.name for seat in after.seats}
    names = {name: now.get(seat.id) for seat in before.seats for name in (seat.name, seat.mask) if name}
    return after.model_copy(update={"seats": tuple(with_renamed(ruleset, after.seats, names))})


def filled_in(ruleset: Ruleset, setup: Lineup, before: Lineup | None = None) -> Lineup:
    """The line-up, in which everyone who has only one opponent in sight faces them.

    What was filled in for the line-up `before` is thought over again. What a GM chose stays.
    """
    names = {seat.id: seat.name for seat in setup.seats}
    obvious = _sole_opponents(setup)
    earlier = _sole_opponents(before) if before else {}
    seats = []
    for seat in setup.seats:
        start = seat.start
        for field in _fields(ruleset):
            if start.get(field) == names.get(earlier.get(seat.id, "")):
                start = _facing(start, field, names.get(obvious.get(seat.id, "")))
        seats.append(seat.model_copy(update={"start": start}))
    return setup.model_copy(update={"seats": tuple(seats)})


def _sole_opponents(setup: Lineup) -> dict[str, str]:
    """By id."""
    in_sight = [seat for seat in setup.seats if not seat.hidden]
    sides = {seat.side for seat in setup.seats}
    against = {side: [seat.id for seat in in_sight if seat.side != side] for side in sides}
    return {seat.id: against[seat.side][0] for seat in setup.seats if len(against[seat.side]) == 1}


def _fields(ruleset: Ruleset) -> list[str]:
    return [name for name, ask in asked(ruleset.start_shape).items() if ask.pick == OPPONENTS]


def _facing(start: Json, field: str, name: str | None) -> Json:
    rest = {key: value for key, value in start.items() if key != field}
    return rest | {field: name} if name else rest

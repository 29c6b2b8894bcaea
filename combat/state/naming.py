"""Numbering NPCs so that players read the names that they would if nobody were hidden or masked.

Names are still unique, so whoever holds one in secret gets a letter once someone in sight needs it.
"""

import re
from collections.abc import Container, Iterable, Sequence

from combat.state import lineup
from combat.state.lineup import Lineup, Seat
from rules.engine.state import Combatant
from rules.engine.steps import Reletter

Someone = Seat | Combatant


def held_by(one: Someone) -> set[str]:
    return {one.name, one.mask, *(one.former if isinstance(one, Combatant) else ())} - {""}


def known_of(one: Someone) -> set[str]:
    """The names that players have learnt, or will as things stand. A player's character keeps theirs."""
    if not one.npc:
        return held_by(one)
    earlier = one.seen_as if isinstance(one, Combatant) else ()
    return {*earlier, *(() if one.hidden else [one.mask or one.name])}


def secret_of(one: Someone) -> set[str]:
    return held_by(one) - known_of(one)


def _kind(name: str) -> tuple[str, int]:
    """`Wolf 2` is the second of the kind `Wolf`, and plain `Wolf` is the first."""
    found = re.fullmatch(r"(.+) ([0-9]{1,4})", name)
    return (found[1], int(found[2])) if found else (name, 1)


class Namer:
    """Gives out names among those who are `there`. `labels` are all that the line-up ever gave."""

    def __init__(self, there: Sequence[Someone], labels: Iterable[str]) -> None:
        self.steps: list[Reletter] = []  # to be taken before anyone bears a name that was given
        self._there = there
        self._known = {name for one in there for name in known_of(one)}
        self._secret = [(one.id, name) for one in there for name in sorted(held_by(one) - self._known)]
        self._given: set[str] = set()  # in secret, to those who are not there yet
        self._spent = set(labels) - {name for _who, name in self._secret}

    @property
    def taken(self) -> set[str]:
        return self._known | self._given | {name for _who, name in self._secret}

    def in_sight(self, name: str, count: int, npc: bool = True) -> list[str]:
        """Names that players will read."""
        # Someone who was only taken out of the line-up gets their own name back.
        spent = self._spent - {name} if npc else set()
        names = list(lineup.labels(name, count, self._known | self._given | spent))
        self._known.update(names)
        for each in names:
            self._free(each)
        return names

    def in_secret(self, name: str, count: int, hidden: bool) -> list[str]:
        """Names for the hidden, or real names behind masks."""
        names = list(lineup.labels(name, count, self.taken | (self._spent - {name}), hidden))
        self._given.update(names)
        return names

    def close_gap(self, lost: str, unpublished: Container[str]) -> None:
        """Number the rest of a kind as if `lost`, a name that has just become secret, had not been given.

        Only those whose ids are `unpublished` can be moved up.
        """
        kind, number = _kind(lost)
        shown = {one.mask or one.name: one for one in self._there if one.npc and not one.hidden}
        kin = {name: shown[name].id for name in sorted(shown, key=_kind) if _kind(name)[0] == kind}
        later = [name for name in kin if _kind(name)[1] > number and kin[name] in unpublished]
        moves = dict(zip(later, [lost, *later], strict=False))
        others = {name for name in self._known if _kind(name)[0] == kind}
        if len(kin) == len(others) == 1:
            (last,) = kin
            if kin[last] in unpublished and moves.get(last, last) == f"{kind} 1":
                moves = {last: kind}
        for old, new in moves.items():
            self._free(new)
            self.steps.append(Reletter(who=kin[old], old=old, new=new))

    def _free(self, wanted: str) -> None:
        for who, name in list(self._secret):
            if name.casefold() == wanted.casefold():
                kind = _kind(name)[0]
                (letter,) = lineup.labels(kind, 1, self.taken | {kind}, hidden=True)
                self._secret[self._secret.index((who, name))] = who, letter
                self.steps.append(Reletter(who=who, old=name, new=letter))


def relettered(setup: Lineup, steps: Sequence[Reletter]) -> Lineup:
    """What the steps do to a line-up. A name that is given up counts as never given."""
    seats, labels = {seat.id: seat for seat in setup.seats}, setup.labels
    for step in steps:
        seat = seats[step.who]
        seats[step.who] = seat.model_copy(update={"name" if seat.name == step.old else "mask": step.new})
        labels = tuple(step.new if label == step.old else label for label in labels)
    return setup.model_copy(update={"seats": tuple(seats.values()), "labels": labels})

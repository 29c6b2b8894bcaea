"""The exceptions that refuse input, each with a message and the place of the fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

Where = tuple[str | int, ...]


class Problem(NamedTuple):
    where: Where
    message: object  # anything that `str` puts into the reader's language

    @property
    def path(self) -> str:
        """The place as a script's author would write it: `rounds[2][0].who`."""
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.where)
        return "".join(steps).removeprefix(".")

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.where else str(self.message)


class Refusal(ValueError):
    """Input that is malformed or against the rules. Nothing has changed."""

    def __init__(self, message: object, *where: str | int) -> None:
        super().__init__()
        self.problems = [Problem(where, message)]

    @classmethod
    def of(cls, problems: list[Problem]) -> "Refusal":
        refusal = cls("")
        refusal.problems = problems
        return refusal

    @property
    def message(self) -> str:
        return str(self.problems[0].message)

    def __str__(self) -> str:
        return str(self.problems[0])


class Stale(Refusal):
    """The thing was changed by someone else after its editor saw it."""


class Busy(Refusal):
    """The request is fine but cannot be served just now. It can be sent again shortly."""


@contextmanager
def within(*where: str | int) -> Iterator[None]:
    """Say where in a larger document any refusal from this block arose."""
    try:
        yield
    except Refusal as refusal:
        refusal.problems = [Problem((*where, *old.where), old.message) for old in refusal.problems]
        raise

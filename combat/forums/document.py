"""What a post says, before it has a language or a markup.

Text is anything that `str` can word. A message may hold names and the three kinds of span below.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Look = Literal["heading", "plain", "small", "folded"]


@dataclass(frozen=True, slots=True)
class Strong:
    text: object


@dataclass(frozen=True, slots=True)
class Soft:
    text: object


@dataclass(frozen=True, slots=True)
class Link:
    text: object
    url: str


class Block(NamedTuple):
    """Lines that belong together. With none, the block is left out."""

    lines: Sequence[object]
    look: Look = "plain"
    title: object = None  # ours, never a user's; repeated where a split falls inside the block


class Narration(NamedTuple):
    """The GM's own prose, as typed."""

    text: str


@dataclass(frozen=True)
class Document:
    blocks: Sequence[Block | Narration]


def together(documents: Iterable[Document]) -> Document:
    return Document([block for document in documents for block in document.blocks])

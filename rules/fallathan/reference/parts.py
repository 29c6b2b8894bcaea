"""Helpers that build the parts of the rules reference."""

from collections.abc import Iterator

from core.messages import Message, signed
from rules.engine.display import Paragraph, RuleTable

Parts = Iterator[Paragraph | RuleTable]


def ruling(text: Message) -> Paragraph:
    return Paragraph(text, "ruling")


def house_rule(text: Message) -> Paragraph:
    return Paragraph(text, "house")


def shift(value: int) -> str:
    return signed(value) if value else "0"

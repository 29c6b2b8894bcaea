"""Small pieces that several posts share."""

from datetime import datetime

from combat.forums.document import Block
from core.messages import Message, joined, verbatim
from core.messages import gettext_lazy as _


def heading(*parts: object) -> Block:
    return Block([joined(filter(None, parts), " · ")], "heading")


def round_name(number: int) -> Message:
    return _("Round {number}", number=number)


def labelled(label: object, value: object) -> Message:
    return verbatim("{label}: {value}", label=label, value=value)


def bullet(text: object) -> Message:
    return verbatim("• {text}", text=text)


def due(deadline: datetime) -> Message:
    """The deadline in digits, which need no translating, with its UTC offset for players in other zones."""
    offset = f"{deadline:%z}"
    zone = "UTC" if offset in ("", "+0000") else f"UTC{offset[:3]}:{offset[3:5]}"
    return _("Declare by {time}.", time=f"{deadline:%Y-%m-%d %H:%M} {zone}")

"""Small pieces that several posts share."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from combat.forums.document import Block
from core.messages import Message, Name, joined, verbatim
from core.messages import gettext_lazy as _
from rules.engine.display import Caption

MOST_NAMED = 4  # in a title


def heading(*parts: object) -> Block:
    return Block([joined(filter(None, parts), " · ")], "heading")


def round_name(number: int) -> Message:
    return _("Round {number}", number=number)


def labelled(label: object, value: object) -> Message:
    return verbatim("{label}: {value}", label=label, value=value)


def bullet(text: object) -> Message:
    return verbatim("• {text}", text=text)


def listed(names: Sequence[str]) -> Message | None:
    more = [f"+{len(names) - MOST_NAMED}"] if len(names) > MOST_NAMED else []
    return joined([*names[:MOST_NAMED], *more]) if names else None


def move_name(caption: Caption) -> Message:
    names = listed(caption.posters)
    if caption.halved:
        names = _("{name} answers", name=names)
    return joined(filter(None, [round_name(caption.round), names]), " · ") if caption.round else _("Opening")


def due(deadline: datetime) -> Message:
    return _("Declare by {time}.", time=_moment(deadline))


def whose_turn(names: Sequence[str], deadline: datetime | None) -> Iterator[Message]:
    if names:
        yield _("Next to post: {names}", names=joined(map(Name, names)))
        if deadline:
            yield _("Post by {time}.", time=_moment(deadline))


def _moment(deadline: datetime) -> str:
    """In digits, which need no translating, with its UTC offset for players in other zones."""
    offset = f"{deadline:%z}"
    zone = "UTC" if offset in ("", "+0000") else f"UTC{offset[:3]}:{offset[3:5]}"
    return f"{deadline:%Y-%m-%d %H:%M} {zone}"

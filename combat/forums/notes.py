"""Short out-of-character posts."""

from collections.abc import Sequence
from datetime import datetime

from combat.forums.document import Block, Document, Strong
from combat.forums.phrases import bullet, due, round_name
from core.messages import Message, Name, joined
from core.messages import gettext_lazy as _


def declaration_post(name: str, number: int, plan: Sequence[Message]) -> Document:
    """What a player pastes under their prose."""
    title = Strong(joined([_("Out of character"), name, round_name(number)], " · "))
    return Document([Block([title, *map(bullet, plan or [_("No actions this round.")])])])


def reminder_post(title: str, number: int, waiting: Sequence[str], deadline: datetime | None) -> Document:
    lines: list[object] = [Strong(joined(filter(None, (title, round_name(number))), " · "))]
    if waiting:
        lines.append(_("Still to declare: {names}", names=joined(map(Name, waiting))))
    else:
        lines.append(_("Everyone has declared."))
    if deadline:
        lines.append(due(deadline))
    return Document([Block(lines)])

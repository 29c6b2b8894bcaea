"""What one post tells, in a fight that goes post by post."""

from collections.abc import Sequence

from combat.forums.document import Block, Document, Strong
from combat.forums.phrases import bullet, round_name
from combat.forums.rounds import Recap
from core.messages import Name, joined
from core.messages import gettext_lazy as _


def post_block(name: str, moves: Sequence[Recap]) -> Document:
    """What goes under the prose: the answers, the results, the new blows and whose turn it is."""
    now = moves[-1].scene
    lines: list[object] = [Strong(joined([_("Out of character"), name, round_name(now.last_round)], " · "))]
    lines += [bullet(line.told) for move in moves for line in move.scene.lines]
    if now.awaited and not now.decided:
        lines.append(_("Next to post: {names}", names=joined(Name(card.name) for card in now.awaited)))
    return Document([Block(lines)])

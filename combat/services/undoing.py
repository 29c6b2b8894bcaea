"""Undo. It deletes nothing: it adds an entry that cancels an earlier one."""

from django.db.models import QuerySet

from characters.access import Viewer
from combat.models import Entry, Fight
from combat.services import ending, journal
from combat.state.open_round import OpenRound
from combat.state.payloads import Change, Ended, Published, Undone
from core.errors import Stale
from core.messages import gettext_lazy as _


def undoable(fight: Fight) -> QuerySet[Entry]:
    """What undo would revert, newest first."""
    return fight.entries.filter(undoable=True, undone_by=None).order_by("-round", "-pk")


def undo(viewer: Viewer, fight: Fight, back_to: int, newest: int | None = None, reason: str = "") -> None:
    """Revert the entry `back_to` and all that can be undone after it.

    `newest` is the last undoable entry that the GM was shown, so that nothing unseen is reverted.
    """
    journal.require_gm(viewer)
    with journal.changing(fight, finished_too=True) as open_round:
        if fight.entries.filter(reverts=back_to).exists():
            return
        target = undoable(fight).filter(pk=back_to).first()
        entries = list(undoable(fight).filter(round__gte=target.round)) if target else []
        if target is None or newest not in (None, entries[0].pk):
            raise Stale(_("The fight has changed since you saw this list. Check it again."))
        for entry in entries[: entries.index(target) + 1]:
            payload = Change.of(fight.ruleset, entry).payload
            if isinstance(payload, Published):
                fight.round = entry.round
                fight.rounds.filter(number=entry.round).update(publication=None)
                open_round = OpenRound(fight)
            elif isinstance(payload, Ended):
                ending.take_back(fight, payload)
            journal.write(open_round, viewer, Undone(reason=reason), subjects=entry.subjects, reverts=entry)
        journal.forget_requests(fight)

"""Undo. It deletes nothing: it adds an entry that cancels an earlier one."""

from functools import partial

from django.db.models import QuerySet

from characters.access import Viewer
from combat.models import Entry, Fight
from combat.services import ending, journal
from combat.state.history import entry_for
from combat.state.payloads import Change, Ended, Undone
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
    with journal.changing(fight, finished_too=True):
        if fight.entries.filter(reverts=back_to).exists():
            return
        target = undoable(fight).filter(pk=back_to).first()
        entries = (
            list(undoable(fight).filter(round__gte=target.round).defer("data", "names")) if target else []
        )
        if target is None or newest not in (None, entries[0].pk):
            raise Stale(_("The fight has changed since you saw this list. Check it again."))
        _revert(viewer, fight, entries[: entries.index(target) + 1], reason)
        journal.forget_requests(fight)


def _revert(viewer: Viewer, fight: Fight, entries: list[Entry], reason: str) -> None:
    """In a few statements however many rounds it takes, since others wait for the lock meanwhile."""
    for entry in entries:
        if entry.kind == Entry.Kind.END and isinstance(
            ended := Change.of(fight.ruleset, entry).payload, Ended
        ):
            ending.take_back(fight, ended)
    if reopened := [entry.round for entry in entries if entry.kind == Entry.Kind.PUBLISH]:
        fight.round = min(reopened)
        fight.rounds.filter(number__gte=fight.round).update(publication=None)
    undo = partial(entry_for, Undone(reason=reason), {}, fight=fight, actor=viewer.name)
    Entry.objects.bulk_create(
        [undo(round=each.round, subjects=each.subjects, reverts=each) for each in entries], 500
    )
    fight.version += 1

"""How a change to a fight is made: under its row lock, once, on fresh knowledge, as an entry."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404

from characters.access import Viewer
from combat.models import Entry, Fight
from combat.state.agenda import standing
from combat.state.open_round import OpenRound
from core.errors import Refusal, Stale
from core.messages import gettext_lazy as _
from web.live import wake

MAX_ENTRIES = 5000  # in one round
WAYS_OUT = (Entry.Kind.LOCK, Entry.Kind.NARRATE, Entry.Kind.PUBLISH, Entry.Kind.END, Entry.Kind.UNDO)


@contextmanager
def locked(fight: Fight) -> Iterator[Fight]:
    """One transaction under the fight's row lock. `fight` is read again, and saved if its version rises."""
    with transaction.atomic():
        row = Fight.objects.select_for_update(no_key=True).filter(pk=fight.pk).values().first()
        if row is None:
            raise Http404
        vars(fight).update(row)
        try:
            yield fight
        except BaseException:
            vars(fight).update(row)
            raise
        if fight.version != row["version"]:
            fight.save(update_fields=[name for name, old in row.items() if getattr(fight, name) != old])
            transaction.on_commit(wake)


@contextmanager
def changing(fight: Fight, *, finished_too: bool = False) -> Iterator[OpenRound]:
    with locked(fight):
        if not (fight.running or (finished_too and fight.finished)):
            raise Stale(_("This fight is over.") if fight.finished else _("This fight has not started."))
        yield OpenRound(fight)


def require_gm(viewer: Viewer) -> None:
    if not viewer.is_gm:
        raise PermissionDenied


def request_key(viewer: Viewer, seen: str | None, *what: object) -> str:
    """Two requests are one when the same person asks the same thing of the same revision."""
    if seen is None:
        return ""
    asked = json.dumps([viewer.role, viewer.name, seen, *what], sort_keys=True, default=str)
    # The round goes first, so that the usual case can be told from the entries already in hand.
    number = seen.partition(".")[0]
    return f"{number if number.isdecimal() else ''}:{hashlib.sha256(asked.encode()).hexdigest()}"[:64]


def repeated(open_round: OpenRound, key: str) -> bool:
    if not key or key.startswith(f"{open_round.number}:"):
        return bool(key) and any(entry.request == key for entry in standing(open_round.entries))
    recent = open_round.fight.entries.filter(round__range=(open_round.number - 1, open_round.number + 1))
    return recent.filter(request=key, undone_by=None).exists()


def of_another_round(open_round: OpenRound, seen: str | None) -> bool:
    return seen is not None and seen.partition(".")[0] != str(open_round.number)


def check_round(open_round: OpenRound, seen: str | None) -> None:
    if of_another_round(open_round, seen):
        why = _(
            "The fight has moved to round {round} since you began. Check this and send it again.",
            round=open_round.number,
        )
        raise Stale(why)


def check_fresh(open_round: OpenRound, subject: str, seen: str | None) -> None:
    """`seen` is the revision that the editor began from. None skips the check."""
    check_round(open_round, seen)
    if seen is not None and seen != open_round.revision(subject):
        raise Stale(_("Someone changed this since you saw it. Check it and send it again."))


def write(
    open_round: OpenRound,
    viewer: Viewer | None,
    kind: Entry.Kind,
    data: dict[str, Any] | None = None,
    subjects: Sequence[str] = (),
    **fields: Any,
) -> Entry:
    if len(open_round.entries) >= MAX_ENTRIES and kind not in WAYS_OUT:
        raise Refusal(_("This round has been changed too many times. Publish it first."))
    entry = Entry.objects.create(
        fight=open_round.fight,
        round=open_round.number,
        kind=kind,
        actor=viewer.name if viewer else "",
        data=data or {},
        subjects=list(subjects),
        **fields,
    )
    open_round.add(entry)
    open_round.fight.version += 1
    return entry

"""Resolving, narrating and publishing a round, by a GM or by the fight itself."""

import logging
from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.access import Viewer
from combat import plan as plans
from combat.models import Entry, Fight, Round
from combat.rules.audience import GM
from combat.rules.dice import fingerprint
from combat.rules.script import impossible_dice
from combat.rules.state import MAX_ROUNDS
from combat.services import journal
from combat.table import DRAFT, Table
from core.errors import Refusal, Stale
from core.shapes import UNPRINTABLE

Kind = Entry.Kind
MAX_NARRATION = 50_000
logger = logging.getLogger(__name__)


def resolve(viewer: Viewer, fight: Fight, seen: str | None = None) -> None:
    """Lock the declarations, which makes the draft visible to GMs. `seen` need only be of this round."""
    _set_lock(viewer, fight, True, seen)


def unlock(viewer: Viewer, fight: Fight, seen: str | None = None) -> None:
    """Open the round to every player again. Rulings stay."""
    _set_lock(viewer, fight, False, seen)


def _set_lock(viewer: Viewer, fight: Fight, wanted: bool, seen: str | None) -> None:
    journal.require_gm(viewer)
    with journal.at_table(fight) as table:
        journal.check_round(table, seen)
        _check_length(table)
        if table.locked != wanted:
            journal.write(
                table, viewer, Kind.LOCK if wanted else Kind.UNLOCK, subjects=[DRAFT], undoable=True
            )


def admit(viewer: Viewer, fight: Fight, name: str, seen: str | None = None) -> None:
    """Let one late player declare in a locked round."""
    journal.require_gm(viewer)
    with journal.at_table(fight) as table:
        journal.check_round(table, seen)
        table.state.find(name, "who")
        if not table.open_to(name):
            journal.write(table, viewer, Kind.ADMIT, {"who": name}, undoable=True)


def clean_narration(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if len(text) > MAX_NARRATION:
        raise Refusal(_("A narration holds at most 50,000 characters."), "narration")
    return UNPRINTABLE.sub("", text)


def narration_revision(text: str) -> str:
    """Narration can be amended rounds later, so its revision is its own digest."""
    return fingerprint(text)[:12]


def narrate(viewer: Viewer, fight: Fight, number: int | None, text: str, seen: str | None = None) -> None:
    """Set the narration of the open round or of an earlier one; with no number, of the closing post."""
    journal.require_gm(viewer)
    with journal.at_table(fight, finished_too=True) as table:
        _narrate(viewer, table, number, text, seen)


def _narrate(viewer: Viewer, table: Table, number: int | None, text: str, seen: str | None) -> None:
    fight, text = table.fight, clean_narration(text)
    if number is not None and not 0 <= number <= table.number:
        raise Refusal(_("There is no such round."))
    told = table.round if number in (None, table.number) else fight.rounds.get(number=number)
    old = fight.closing if number is None else told.narration
    if text == old or (seen is not None and seen == narration_revision(text)):
        return  # Untouched by this editor, so someone else's change stands.
    if seen is not None and seen != narration_revision(old):
        raise Stale(
            _("Someone changed the narration since you saw it. Save again to replace theirs."), "narration"
        )
    if number is None:
        fight.closing = text
    else:
        told.narration = text
        told.save(update_fields=["narration"])
    journal.write(table, viewer, Kind.NARRATE, {"number": number, "text": text})


def publish(
    viewer: Viewer,
    fight: Fight,
    seen: str | None = None,
    narration: str | None = None,
    narration_seen: str | None = None,
) -> None:
    """Publish the draft. `seen` is the revision of the draft that the GM was shown."""
    journal.require_gm(viewer)
    with journal.at_table(fight) as table:
        key = journal.request_key(viewer, seen, Kind.PUBLISH, narration)
        if journal.repeated(table, key):
            return
        if journal.of_another_round(table, seen):
            raise Stale(_("That round has already been published."))
        if not table.locked:
            raise Stale(_("Resolve the round first."))
        if seen is not None and seen != table.revision(DRAFT):
            raise Stale(_("The draft has changed since you saw it. Read it again before you publish."))
        for event in table.draft[0]:
            if refusal := impossible_dice(event):
                raise Refusal(f"{event.who}: {refusal.message}")
        if narration is not None:
            _narrate(viewer, table, table.number, narration, narration_seen)
        _publish(viewer, table, key)


def _check_length(table: Table) -> None:
    if table.number > MAX_ROUNDS:
        raise Refusal(
            _("A fight lasts at most %(limit)s rounds. End it and start another.") % {"limit": MAX_ROUNDS}
        )


def _publish(viewer: Viewer | None, table: Table, key: str = "") -> None:
    fight, played = table.fight, table.round
    events, state = table.draft
    visible = {name for name, combatant in state.combatants.items() if not combatant.hidden}
    played.publication = played.publications.create(
        declarations=[declaration.dump() for declaration in table.declarations],
        steps=table.plan.steps_in_force(),
        events=[event.dump() for event in events],
        state=table.ruleset.dump_state(state),
        marks=plans.marks(table.entries, visible),
        narration=played.narration,
        amended=any(entry.kind == Kind.PUBLISH for entry in table.entries),
    )
    played.save(update_fields=["publication"])
    journal.write(table, viewer, Kind.PUBLISH, subjects=[DRAFT], request=key, undoable=True)
    fight.round, fight.paused = fight.round + 1, False
    # After an undo the next round is there already, with its secret and its players' declarations.
    following = Round(fight=fight, number=fight.round, deadline=next_deadline(fight))
    Round.objects.bulk_create(
        [following], update_conflicts=True, update_fields=["deadline"], unique_fields=["fight", "number"]
    )


def next_deadline(fight: Fight) -> datetime | None:
    if not fight.round_hours:
        return None
    return (timezone.now() + timedelta(hours=fight.round_hours)).replace(second=0, microsecond=0)


def resume(table: Table) -> None:
    """A declaration wakes a paused fight, and gives the others a full round's time."""
    if table.fight.paused:
        table.fight.paused = False
        table.round.deadline = next_deadline(table.fight)
        table.round.save(update_fields=["deadline"])


def publish_if_due(table: Table) -> None:
    """Publish one round of a self-publishing fight, if everyone has declared or its time is up."""
    fight = table.fight
    if not (fight.self_publishing and fight.running) or fight.paused or table.number > MAX_ROUNDS:
        return
    if any(entry.kind == Kind.LOCK for entry in table.entries):
        return  # A GM has taken this round in hand, or has undone its publishing.
    # Hidden combatants count for nothing here, or the timing would give them away.
    cards = [card for card in table.scene(GM).cards if not card.hidden]
    if not any(card.declared for card in cards):
        if table.overdue:
            fight.paused = True
            journal.write(table, None, Kind.PAUSE)
    elif table.overdue or all(card.declared for card in cards if card.standing.acts):
        journal.write(table, None, Kind.LOCK, subjects=[DRAFT], undoable=True)
        _publish(None, table)


def publish_overdue() -> None:
    """Every process's poller calls this. The row lock and a second look make it act once."""
    overdue = Fight.objects.filter(
        self_publishing=True,
        status=Fight.Status.RUNNING,
        paused=False,
        rounds__number=F("round"),
        rounds__deadline__lte=timezone.now(),
    )
    for fight in overdue.select_related("campaign"):
        try:
            with journal.locked(fight):
                if fight.running:
                    publish_if_due(Table(fight))
        except Exception:
            # One broken fight must not hold up the others.
            logger.exception("Fight %s could not publish itself", fight.pk)

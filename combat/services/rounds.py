"""Resolving, narrating and publishing a round, by a GM or by the fight itself."""

from dataclasses import replace
from datetime import datetime, timedelta

from django.utils import timezone

from characters.access import Viewer
from combat.models import Entry, Fight, Publication, Round
from combat.record.marks import marks_of
from combat.services import journal
from combat.state import payloads
from combat.state.open_round import OpenRound, audience_of
from combat.state.payloads import DRAFT, reveals_secret
from core.errors import Refusal, Stale
from core.messages import gettext_lazy as _
from core.shapes import UNPRINTABLE
from rules.engine.audience import GM
from rules.engine.dice import fingerprint
from rules.engine.script import impossible_dice
from rules.engine.state import MAX_ROUNDS, Played

Kind = Entry.Kind
MAX_NARRATION = 50_000


def resolve(viewer: Viewer, fight: Fight, seen: str | None = None) -> None:
    """Lock the declarations, which makes the draft visible to GMs. `seen` need only be of this round."""
    _set_lock(viewer, fight, True, seen)


def unlock(viewer: Viewer, fight: Fight, seen: str | None = None) -> None:
    """Open the round to every player again. Rulings stay."""
    _set_lock(viewer, fight, False, seen)


def _set_lock(viewer: Viewer, fight: Fight, wanted: bool, seen: str | None) -> None:
    journal.require_gm(viewer)
    with journal.changing(fight) as open_round:
        journal.check_round(open_round, seen)
        _check_length(open_round)
        if open_round.locked != wanted:
            stage = payloads.Locked() if wanted else payloads.Unlocked()
            journal.write(open_round, viewer, stage, undoable=True)


def admit(viewer: Viewer, fight: Fight, who: str, seen: str | None = None) -> None:
    """Let one late player declare in a locked round."""
    journal.require_gm(viewer)
    with journal.changing(fight) as open_round:
        journal.check_round(open_round, seen)
        open_round.state.find(who, "who")
        if not open_round.open_to(who):
            journal.write(open_round, viewer, payloads.Admitted(who=who), undoable=True)


def clean_narration(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if len(text) > MAX_NARRATION:
        raise Refusal(_("A narration holds at most 50,000 characters."), "narration")
    return UNPRINTABLE.sub("", text)


def narration_revision(text: str) -> str:
    """A digest of the text. Narration can be amended rounds later, so a round's revisions would not do."""
    return fingerprint(text)[:12]


def narrate(
    viewer: Viewer, fight: Fight, number: int | None, text: str, seen: str | None = None, draft: bool = False
) -> None:
    """Set the narration of the open round or of an earlier one; with no number, of the closing post.

    With `draft`, its writer takes the round to be unpublished, so the text must not reach players unasked.
    """
    journal.require_gm(viewer)
    with journal.changing(fight, finished_too=True) as open_round:
        if draft and (number != open_round.number or fight.finished):
            raise Stale(
                _("That round has been published meanwhile. Save again to change its narration in public."),
                "narration",
            )
        _narrate(viewer, open_round, number, text, seen)


def _narrate(viewer: Viewer, open_round: OpenRound, number: int | None, text: str, seen: str | None) -> None:
    fight, text = open_round.fight, clean_narration(text)
    if number is not None and not 0 <= number <= open_round.number:
        raise Refusal(_("There is no such round."))
    told = open_round.round if number in (None, open_round.number) else fight.rounds.get(number=number)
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
    journal.write(open_round, viewer, payloads.Narrated(number=number, text=text))


def publish(
    viewer: Viewer,
    fight: Fight,
    seen: str | None = None,
    narration: str | None = None,
    narration_seen: str | None = None,
) -> None:
    """Publish the draft. `seen` is the revision of the draft that the GM was shown."""
    journal.require_gm(viewer)
    with journal.changing(fight) as open_round:
        if journal.is_repeat(viewer, fight, seen, Kind.PUBLISH, narration):
            return
        if journal.of_another_round(open_round, seen):
            raise Stale(_("That round has already been published."))
        if not open_round.locked:
            raise Stale(_("Resolve the round first."))
        if seen is not None and seen != open_round.revision(DRAFT):
            raise Stale(_("The draft has changed since you saw it. Read it again before you publish."))
        for event in open_round.draft[0]:
            if refusal := impossible_dice(event):
                raise Refusal(f"{open_round.names[event.who]}: {refusal.message}")
        if narration is not None:
            _narrate(viewer, open_round, open_round.number, narration, narration_seen)
        _publish(viewer, open_round)


def _check_length(open_round: OpenRound) -> None:
    if open_round.number > MAX_ROUNDS:
        raise Refusal(_("A fight lasts at most {limit} rounds. End it and start another.", limit=MAX_ROUNDS))


def store_publication(open_round: OpenRound, played: Played, closing: bool = False) -> Publication:
    """Keep the round as it now stands for good. That makes its secret public."""
    events, state = played
    alterations = open_round.hindsight(played, resolved=not closing).alterations(with_causes=True)
    return open_round.round.publications.create(
        declarations=[] if closing else [declaration.dump() for declaration in open_round.declarations],
        steps=[step.dump() for step in (open_round.agenda.opening_steps() if closing else open_round.steps)],
        events=[event.dump() for event in events],
        state=open_round.ruleset.dump_state(state),
        marks=[] if closing else [mark.dump() for mark in marks_of(open_round.history, state, alterations)],
        alterations=None if alterations is None else [each.dump() for each in alterations],
        narration="" if closing else open_round.round.narration,
        amended=any(map(reveals_secret, open_round.history)),
        closing=closing,
    )


def publish_last_steps(open_round: OpenRound) -> bool:
    """As a fight ends, put the dice that the GM's last steps rolled on record. Says whether it did."""
    lines = open_round.scene(audience_of(None, open_round.fight)).lines
    if not (any(line.rolls for line in lines) or any(map(reveals_secret, open_round.history))):
        return False
    events, state = open_round.stepped
    store_publication(open_round, (events, replace(state, round=state.round + 1)), closing=True)
    return True


def _publish(viewer: Viewer | None, open_round: OpenRound) -> None:
    fight, played = open_round.fight, open_round.round
    played.publication = store_publication(open_round, open_round.draft)
    played.save(update_fields=["publication"])
    journal.write(open_round, viewer, payloads.Published(), undoable=True)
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


def resume(open_round: OpenRound) -> None:
    """A declaration wakes a paused fight, and gives the others a full round's time."""
    if open_round.fight.paused:
        open_round.fight.paused = False
        open_round.round.deadline = next_deadline(open_round.fight)
        open_round.round.save(update_fields=["deadline"])


def publish_if_due(open_round: OpenRound) -> None:
    """Publish one round of a self-publishing fight, if it waits for nobody or its time is up."""
    fight = open_round.fight
    if not (fight.self_publishing and fight.running) or fight.paused or open_round.number > MAX_ROUNDS:
        return
    if not (open_round.locked or open_round.waits_for_gm):
        _resolve_if_due(open_round)
    if (
        open_round.locked
        and not open_round.waits_for_gm
        and (open_round.overdue or not _is_asking(open_round))
    ):
        _publish(None, open_round)


def _resolve_if_due(open_round: OpenRound) -> None:
    scene = open_round.scene(GM)
    # Hidden combatants count for nothing here, or the timing would give them away.
    if not any(card.declared and not card.hidden for card in scene.cards):
        if open_round.overdue:
            open_round.fight.paused = True
            journal.write(open_round, None, payloads.Paused())
    elif open_round.overdue or not scene.awaited:
        journal.write(open_round, None, payloads.Locked(), undoable=True)


def _is_asking(open_round: OpenRound) -> bool:
    """Whether a player has yet to give their word on a blow."""
    everyone = open_round.state.combatants
    questions = (question for event in open_round.draft[0] for question in event.questions)
    return any(each.of and not each.answered and not everyone[each.of].npc for each in questions)

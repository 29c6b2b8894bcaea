"""Published rounds as the public knows them, ready for a post."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

from django.conf import settings
from django.urls import reverse

from combat.forums import (
    Document,
    Recap,
    closing_post,
    declaration_post,
    post_block,
    reminder_post,
    round_post,
)
from combat.models import Fight, Publication, Round
from combat.record import marks
from combat.state import alterations
from combat.state.open_round import OpenRound, alterations_of, audience_of, published_scene
from core.messages import Message
from core.messages import gettext_lazy as _
from core.shapes import parse
from rules.engine.audience import Audience, Card, Scene, show
from rules.engine.references import swapped


def permanent_url(fight: Fight, number: int) -> str:
    """Empty while the server has no public address: a post must not hold a link that nobody can open."""
    path = reverse("record_round", args=[fight.address, number])
    return settings.PUBLIC_URL and settings.PUBLIC_URL + path


def notices(played: Round, publication: Publication, scene: Scene) -> list[Message]:
    """The notices above a published round's lines: late changes, and new dice after a move."""
    stored = (parse(marks.Mark, mark) for mark in publication.marks)
    taken_out = alterations.notices(scene.ruleset, alterations_of(publication) or ())
    return [*marks.notices(stored, scene.names), *taken_out, *new_fingerprint(played)]


def new_fingerprint(played: Round) -> Iterator[Message]:
    if played.replaces:
        yield _(
            "The fight was moved or restored from a backup, so round {round} has new dice, "
            "with the fingerprint {new}.",
            round=played.number,
            new=played.fingerprint,
        )


def recap(fight: Fight, played: Round, following: Round, publication: Publication | None = None) -> Recap:
    """A published round; or, given `publication`, an earlier version of it."""
    current = publication is None or publication == played.publication
    publication = publication or played.publication
    assert publication is not None
    last = fight.finished and following.number == fight.round and played.number > 0
    scene = published_scene(fight, publication, audience_of(None, fight))
    return Recap(
        fight.name,
        played.number,
        scene,
        narration=played.narration if current else publication.narration,
        secret=played.secret,
        next_fingerprint=following.fingerprint_in(publication),
        deadline=_deadline(fight, following),
        url=permanent_url(fight, played.number),
        amended=publication.amended,
        imported=publication.imported,
        notices=(*notices(played, publication, scene), *(() if last else new_fingerprint(following))),
        last=last,
    )


def recaps(fight: Fight, first: int, last: int) -> list[Recap]:
    """The published rounds from `first` to `last`, in one query."""
    rounds = list(
        fight.rounds.filter(number__range=(first, min(last + 1, fight.round))).select_related("publication")
    )
    return [recap(fight, played, following) for played, following in pairwise(rounds) if played.publication]


def draft_recap(open_round: OpenRound) -> Recap:
    """The GM's preview of the draft's post. It leaves out the dice's secret."""
    scene: Scene = open_round.draft_scene(audience_of(None, open_round.fight))
    earned = marks.marks_of(open_round.history, open_round.draft[1], open_round.alterations)
    return Recap(
        open_round.fight.name,
        open_round.number,
        scene,
        narration=open_round.round.narration,
        notices=(
            *marks.notices(earned, scene.names),
            *alterations.notices(scene.ruleset, open_round.alterations or ()),
        ),
    )


def declaration(open_round: OpenRound, card: Card) -> Document:
    """The block that goes under a player's prose. It is for the forum, so it keeps masks on."""
    masked = {who: one.public_name for who, one in open_round.state.combatants.items()}
    names = {**open_round.names, **masked, **open_round.scene(audience_of(None, open_round.fight)).names}
    plan = open_round.ruleset.describe_plan(swapped(card.declaration, names)) if card.declaration else []
    return declaration_post(names[card.id], open_round.number, plan)


def last_declaration(open_round: OpenRound, audience: Audience, who: str) -> Document | None:
    """The block for what they declared in the round before, if this audience may read it."""
    ruleset, state, old = open_round.ruleset, open_round.opening_state, open_round.last_declaration(who)
    scene = show(ruleset, audience, state, declarations=[old] if old else [])
    if not scene.declarations:
        return None
    names = {key: one.public_name for key, one in state.combatants.items()}
    plan = ruleset.describe_plan(swapped(scene.declarations[0], names))
    return declaration_post(names[who], open_round.number - 1, plan)


def sitting(open_round: OpenRound, who: str) -> list[Recap]:
    """The moves of someone's latest post; or of their answers, while the rest is still to come."""
    posting = open_round.state.posting
    if posting is None:
        return []
    numbers = [move for move, by in posting.untold if by == who] or posting.told.get(who, ())
    wanted = {*numbers, *(number + 1 for number in numbers)}
    rows = {
        each.number: each
        for each in open_round.fight.rounds.filter(number__in=wanted).select_related("publication")
    }
    return [recap(open_round.fight, rows[number], rows[number + 1]) for number in numbers]


def post_of(open_round: OpenRound, who: str) -> Document | None:
    """The block that goes under a poster's prose."""
    moves = sitting(open_round, who)
    return post_block(open_round.state.combatants[who].public_name, moves) if moves else None


def reminder(open_round: OpenRound) -> Document:
    fight = open_round.fight
    waiting = [card.name for card in open_round.scene(audience_of(None, fight)).awaited]
    return reminder_post(fight.name, open_round.number, waiting, _deadline(fight, open_round.round))


def _deadline(fight: Fight, played: Round) -> datetime | None:
    return played.deadline and played.deadline.astimezone(ZoneInfo(fight.campaign.time_zone))


def closing(fight: Fight, working: bool = False) -> Document:
    """The closing post tells whatever the GM did after the last round."""
    open_round = OpenRound(fight)
    played, scene = open_round.round, open_round.scene(audience_of(None, fight))
    told = Recap(fight.name, fight.round, scene, narration=fight.closing, last=True)
    if (publication := played.publications.last()) and publication.closing:
        scene = published_scene(fight, publication, scene.audience)
        told = replace(
            told,
            scene=scene,
            notices=tuple(notices(played, publication, scene)),
            secret=played.secret,
            url=permanent_url(fight, played.number),
        )
    return closing_post(told, working)


def posts(fight: Fight, first: int, last: int, working: bool) -> list[Document]:
    """Round 0 is the opening. In a finished fight, the number after its last round is the closing post."""
    documents = [round_post(each, working) for each in recaps(fight, first, last)]
    return (
        [*documents, closing(fight, working)]
        if fight.finished and first <= fight.round <= last
        else documents
    )

"""Published rounds as the public knows them, ready for a post."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.urls import reverse

from combat.forums import Document, Recap, closing_post, round_post
from combat.models import Fight, Publication, Round
from combat.state import agenda
from combat.state.open_round import OpenRound, audience_of, published_scene
from core.messages import Message, joined
from core.messages import gettext_lazy as _
from rules.engine.audience import Scene


def permanent_url(fight: Fight, number: int) -> str:
    """Empty while the server has no public address: a post must not hold a link that nobody can open."""
    path = reverse("record_round", args=[fight.address, number])
    return settings.PUBLIC_URL and settings.PUBLIC_URL + path


def notices(marks: list[dict[str, Any]]) -> Iterator[Message]:
    for mark in marks:
        names = joined(mark["names"])
        yield {
            "draft_seen": _("Changed after the GM saw the draft: {names}.", names=names),
            "dice_known": _("Changed with the dice known: {names}.", names=names),
            "reroll_withdrawn": _("A re-roll was tried and withdrawn: {names}.", names=names),
        }[mark["kind"]]


def new_fingerprint(played: Round) -> Iterator[Message]:
    if played.replaces:
        yield _(
            "The fight moved to another server, so round {round} has new dice, with the fingerprint {new}.",
            round=played.number,
            new=played.fingerprint,
        )


def recap(fight: Fight, played: Round, following: Round, publication: Publication | None = None) -> Recap:
    """A published round; or, given `publication`, an earlier version of it."""
    current = publication is None or publication == played.publication
    publication = publication or played.publication
    assert publication is not None
    deadline = following.deadline and following.deadline.astimezone(ZoneInfo(fight.campaign.time_zone))
    last = fight.finished and following.number == fight.round and played.number > 0
    moved = (*new_fingerprint(played), *(() if last else new_fingerprint(following)))
    return Recap(
        fight.name,
        played.number,
        published_scene(fight, publication, audience_of(None, fight)),
        narration=played.narration if current else publication.narration,
        secret=played.secret,
        # A post from before the move keeps the fingerprint that it first gave.
        next_fingerprint=(publication.imported and following.replaces) or following.fingerprint,
        deadline=deadline,
        url=permanent_url(fight, played.number),
        amended=publication.amended,
        imported=publication.imported,
        notices=(*notices(publication.marks), *moved),
        last=last,
    )


def recaps(fight: Fight, first: int, last: int) -> list[Recap]:
    """The published rounds from `first` to `last`, in one query."""
    rounds = list(
        fight.rounds.filter(number__range=(first, min(last + 1, fight.round))).select_related("publication")
    )
    return [recap(fight, played, following) for played, following in pairwise(rounds) if played.publication]


def draft_recap(open_round: OpenRound) -> Recap:
    """For the GM's eyes: what would be posted, short of the dice's secret."""
    scene: Scene = open_round.draft_scene(audience_of(None, open_round.fight))
    marks = agenda.marks(open_round.entries, {card.name for card in scene.cards})
    return Recap(
        open_round.fight.name,
        open_round.number,
        scene,
        narration=open_round.round.narration,
        notices=tuple(notices(marks)),
    )


def closing(fight: Fight) -> Document:
    scene = OpenRound(fight).scene(audience_of(None, fight))
    return closing_post(fight.name, scene, fight.round - 1, fight.closing)


def posts(fight: Fight, first: int, last: int, working: bool) -> list[Document]:
    """Round 0 is the opening. In a finished fight, the number after its last round is the closing post."""
    documents = [round_post(each, working) for each in recaps(fight, first, last)]
    return [*documents, closing(fight)] if fight.finished and first <= fight.round <= last else documents

"""Routes for fights with no GM: challenges, yielding, and what the players agree on."""

from typing import Annotated, Literal

from django.http import Http404
from django.shortcuts import get_object_or_404
from pydantic import Field
from typing_extensions import TypedDict

from characters.access import Viewer
from characters.api.authentication import TokenRequest
from characters.api.permissions import IsGMOrPlayer, IsPlayer
from characters.models import Campaign
from combat import models
from combat.api.declarations import Who
from combat.api.fights import Fight, get_fight, ids_for, open_round_for
from combat.api.rounds import Loss, loss
from combat.api.shapes import AnyOptions
from combat.services import agreeing, challenging, ending
from combat.state.payloads import Matter
from core.shapes import Flag, Shape, Words
from web.api.operations import operation
from web.api.pagination import Page, Paging
from web.api.shapes import Id, Revision, Seen, doc
from web.lookups import chosen


class Rival(TypedDict):
    id: int
    name: str


class Duellist(Rival):
    reply: Annotated[Literal["yes", "no"] | None, doc("To the present terms.")]


class Challenge(TypedDict):
    id: int
    name: str
    sides: list[list[Duellist]]
    options: AnyOptions
    round_hours: int | None
    note: str
    open: bool
    fight: Annotated[int | None, doc("Once everyone has accepted.")]
    revision: Revision


class NewTerms(challenging.Terms):
    options: Annotated[AnyOptions, doc("Left out, `pace` is `posts` where the rules have it.")] = Field(
        default_factory=dict
    )

    @property
    def terms(self) -> challenging.Terms:
        return challenging.Terms(options=self.options, round_hours=self.round_hours, note=self.note)


class NewChallenge(NewTerms):
    sides: Annotated[
        tuple[Annotated[tuple[Id, ...], Field(max_length=challenging.MAX_DUELLISTS)], ...],
        Field(max_length=challenging.MAX_DUELLISTS),
        doc("Characters. The first of the first side is yours."),
    ]
    name: Words = ""


class Agreeing(Shape):
    to: Matter
    agrees: Annotated[Flag, doc("False declines a proposal, or withdraws your own.")] = True


class Keeping(Shape):
    keep: Annotated[tuple[Words, ...], Field(max_length=10_000)]


def find_challenge(request: TokenRequest, pk: int) -> models.Challenge:
    if request.auth.link is None:
        raise Http404
    return get_object_or_404(challenging.challenges_of(Viewer.of(request.auth.link)), pk=pk)


@operation(IsPlayer)
def list_rivals(request: TokenRequest, campaign: Campaign, query: Paging) -> Page[Rival]:
    """The characters whom you can challenge. None, unless the campaign allows challenges."""
    rivals = challenging.rivals(request.auth.viewer(campaign))
    return query.page(request, rivals, lambda each: Rival(id=each.pk, name=each.name))


@operation(IsPlayer)
def get_challenge(request: TokenRequest, challenge: models.Challenge) -> Challenge:
    """A challenge that one of your characters is in."""
    return Challenge(
        id=challenge.pk,
        name=challenge.name,
        sides=[[_duellist(one) for one in side] for side in challenge.sides],
        options=challenge.options,
        round_hours=challenge.round_hours,
        note=challenge.note,
        open=challenge.is_open,
        fight=challenge.fight_id,
        revision=str(challenge.version),
    )


def _duellist(one: models.Duellist) -> Duellist:
    reply: Literal["yes", "no"] = "yes" if one.reply == one.Reply.YES else "no"
    return Duellist(id=one.character_id, name=one.character.name, reply=reply if one.reply else None)


@operation(IsPlayer)
def list_challenges(request: TokenRequest, campaign: Campaign, query: Paging) -> Page[Challenge]:
    """Those of the last 30 days that your characters are in."""
    theirs = challenging.challenges_of(request.auth.viewer(campaign))
    return query.page(request, theirs, lambda each: get_challenge(request, each))


@operation(IsPlayer, created=True)
def send_challenge(request: TokenRequest, campaign: Campaign, body: NewChallenge) -> Challenge:
    """Challenge other players' characters."""
    viewer = request.auth.viewer(campaign)
    known = challenging.rivals(viewer) | campaign.characters.filter(player=viewer.link, npc=False)
    sides = [
        [chosen(known, pk, "sides", side, place) for place, pk in enumerate(members)]
        for side, members in enumerate(body.sides)
    ]
    return get_challenge(request, challenging.send(viewer, sides, body.terms, body.name))


@operation(IsPlayer, current=get_challenge)
def counter_challenge(
    request: TokenRequest, challenge: models.Challenge, body: NewTerms, query: Seen
) -> Challenge:
    """Propose other terms, which everyone else must then accept."""
    challenging.counter(request.auth.viewer(challenge.campaign), challenge, body.terms, query.seen)
    return get_challenge(request, find_challenge(request, challenge.pk))


@operation(IsPlayer, current=get_challenge)
def accept_challenge(request: TokenRequest, challenge: models.Challenge, query: Seen) -> Challenge:
    """Accept the terms. The last to accept starts the fight."""
    challenging.accept(request.auth.viewer(challenge.campaign), challenge, query.seen)
    return get_challenge(request, find_challenge(request, challenge.pk))


@operation(IsPlayer)
def decline_challenge(request: TokenRequest, challenge: models.Challenge) -> None:
    """Turn a challenge down or call it off, for everyone in it."""
    challenging.decline(request.auth.viewer(challenge.campaign), challenge)


@operation(IsPlayer, current=get_fight)
def give_up(request: TokenRequest, fight: models.Fight, body: Who) -> Fight:
    """Yield, in a fight that goes post by post or that its players run."""
    agreeing.give_up(request.auth.viewer(fight.campaign), fight, ids_for(request, fight)[body.who])
    return get_fight(request, fight)


@operation(IsPlayer, current=get_fight)
def claim_fight(request: TokenRequest, fight: models.Fight, body: Who) -> Fight:
    """Make an opponent forfeit, who has missed three posts in a row."""
    agreeing.claim(request.auth.viewer(fight.campaign), fight, ids_for(request, fight)[body.who])
    return get_fight(request, fight)


@operation(IsPlayer, current=get_fight)
def agree(request: TokenRequest, fight: models.Fight, body: Agreeing, query: Seen) -> Fight:
    """Propose or agree to end the fight, or to take its latest post back. A decided fight ends at once."""
    agreeing.agree(request.auth.viewer(fight.campaign), fight, body.to, body.agrees, query.seen)
    return get_fight(request, fight)


@operation(IsGMOrPlayer)
def list_unkept(request: TokenRequest, fight: models.Fight, query: Paging) -> Page[Loss]:
    """The losses of a finished fight that you can still put on the sheets."""
    open_round, _audience = open_round_for(request, fight)
    return query.page(request, ending.left_to_keep(request.auth.viewer(fight.campaign), open_round), loss)


@operation(IsGMOrPlayer)
def keep_losses(request: TokenRequest, fight: models.Fight, body: Keeping) -> None:
    """Put some of a finished fight's losses on the sheets, by their keys."""
    ending.keep_later(request.auth.viewer(fight.campaign), fight, body.keep)

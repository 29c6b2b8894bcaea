"""Sheets that players propose, and the GM's answer."""

from datetime import datetime
from typing import Annotated, Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from typing_extensions import TypedDict

from characters import models
from characters.api import roster
from characters.api.authentication import TokenRequest
from characters.api.permissions import IsGM, IsGMOrPlayer, IsPlayer
from characters.api.shapes import AnySheet
from characters.models import Campaign
from characters.services import proposals as proposal_services
from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.shapes import Sentence, Shape, Title
from web.api.operations import operation
from web.api.pagination import Page, Paging
from web.api.shapes import UNCHANGED, Id, Revision, Seen, doc, read
from web.lookups import chosen


class Proposal(TypedDict):
    id: int
    player: Annotated[int, doc("The id of the player's link.")]
    character: Annotated[int | None, doc("Null for a new character.")]
    name: str
    changes: Annotated[dict[str, Any], doc("The keys of the sheet that would change.")]
    note: str
    created: datetime
    revision: Revision


class Acceptance(Shape):
    name: Title = UNCHANGED
    sheet: Annotated[AnySheet, roster.MERGED] = UNCHANGED


class NewProposal(Acceptance):
    character: Annotated[Id | None, doc("One of yours. Without it, a new character needs a `name`.")] = None
    note: Sentence = ""


def _proposals(request: TokenRequest) -> QuerySet[models.Proposal]:
    proposals = models.Proposal.objects.select_related("character")
    if request.auth.is_gm:
        return proposals.filter(player__campaign__in=request.auth.campaigns())
    return proposals.filter(player=request.auth.link)


def find_proposal(request: TokenRequest, pk: int) -> models.Proposal:
    return get_object_or_404(_proposals(request), pk=pk)


@operation(IsGMOrPlayer)
def get_proposal(request: TokenRequest, proposal: models.Proposal) -> Proposal:
    """A sheet that waits for the GM."""
    return Proposal(
        id=proposal.pk,
        player=proposal.player_id,
        character=proposal.character_id,
        name=proposal.proposed_name,
        changes={key: value for key, value in proposal.proposed().items() if key in proposal.changes},
        note=proposal.note,
        created=proposal.created,
        revision=str(proposal_services.revision(proposal)),
    )


@operation(IsGMOrPlayer)
def list_proposals(request: TokenRequest, campaign: Campaign, query: Paging) -> Page[Proposal]:
    """The sheets that wait for the GM. A player gets their own."""
    proposals = _proposals(request).filter(player__campaign=campaign)
    return query.page(request, proposals, lambda each: get_proposal(request, each))


@operation(IsPlayer, created=True)
def propose(request: TokenRequest, campaign: Campaign, body: NewProposal) -> Proposal:
    """Ask the GM for a new or changed sheet. It replaces your earlier proposal for the same character."""
    assert request.auth.link is not None
    character = chosen(roster.characters_of(request), body.character, "character") if body.character else None
    if not (body.name or character):
        raise Refusal(_("This is required."), "name")
    before = character.read_sheet().dump() if character else {}
    sheet = read(campaign.sheet_shape, before | (body.sheet or {}), "sheet")
    name = body.name or str(character)
    return get_proposal(
        request, proposal_services.propose(request.auth.link, character, name, sheet, body.note)
    )


@operation(IsGM, current=get_proposal)
def accept_proposal(
    request: TokenRequest, proposal: models.Proposal, body: Acceptance, query: Seen
) -> roster.Character:
    """Store a proposed sheet, with any corrections of yours."""
    character = proposal_services.accept_proposal(proposal, body.name, body.sheet or {}, query.seen)
    return roster.get_character(request, character)


@operation(IsGMOrPlayer)
def delete_proposal(request: TokenRequest, proposal: models.Proposal) -> None:
    """Decline a proposal, or take your own back."""
    proposal_services.delete_proposal(proposal, by_gm=request.auth.is_gm)

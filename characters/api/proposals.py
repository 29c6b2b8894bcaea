"""Sheets that players propose, and the GM's answer."""

from datetime import datetime
from typing import Annotated, Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from typing_extensions import TypedDict

from characters import models
from characters.api import roster
from characters.api.operations import GM, GM_OR_PLAYER, PLAYER, Call, operation
from characters.api.shapes import UNCHANGED, AnySheet, Id, Page, Paging, Revision, Seen, chosen, doc, read
from characters.models import Campaign
from characters.services import campaigns
from characters.services import proposals as proposal_services
from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.shapes import Sentence, Shape, Title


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


def _proposals(call: Call) -> QuerySet[models.Proposal]:
    proposals = models.Proposal.objects.select_related("character")
    if call.is_gm:
        return proposals.filter(player__campaign__in=call.campaigns())
    return proposals.filter(player=call.token.link)


def find_proposal(call: Call, pk: int) -> models.Proposal:
    return get_object_or_404(_proposals(call), pk=pk)


@operation(GM_OR_PLAYER)
def get_proposal(call: Call, proposal: models.Proposal) -> Proposal:
    """A sheet that waits for the GM."""
    return Proposal(
        id=proposal.pk,
        player=proposal.player_id,
        character=proposal.character_id,
        name=proposal.name,
        changes=proposal.changes,
        note=proposal.note,
        created=proposal.created,
        revision=_revision(proposal),
    )


def _revision(proposal: models.Proposal) -> str:
    return str(proposal.character.version if proposal.character else 0)


@operation(GM_OR_PLAYER)
def list_proposals(call: Call, campaign: Campaign, query: Paging) -> Page[Proposal]:
    """The sheets that wait for the GM. A player gets their own."""
    proposals = _proposals(call).filter(player__campaign=campaign)
    return query.page(call, proposals, lambda each: get_proposal(call, each))


@operation(PLAYER, created=True)
def propose(call: Call, campaign: Campaign, body: NewProposal) -> Proposal:
    """Ask the GM for a new or changed sheet. It replaces your earlier proposal for the same character."""
    assert call.token.link is not None
    character = chosen(roster.characters_of(call), body.character, "character") if body.character else None
    if not (body.name or character):
        raise Refusal(_("This is required."), "name")
    before = character.read_sheet().dump() if character else {}
    sheet = read(campaign.sheet_shape, before | (body.sheet or {}), "sheet")
    name = body.name or str(character)
    return get_proposal(call, proposal_services.propose(call.token.link, character, name, sheet, body.note))


@operation(GM, current=get_proposal)
@transaction.atomic
def accept_proposal(call: Call, proposal: models.Proposal, body: Acceptance, query: Seen) -> roster.Character:
    """Store a proposed sheet, with any corrections of yours."""
    campaign = proposal.player.campaign
    campaigns.lock(campaign)
    proposal = find_proposal(call, proposal.pk)
    query.check(_revision(proposal))
    sheet = read(campaign.sheet_shape, proposal.proposed() | (body.sheet or {}), "sheet")
    return roster.get_character(
        call, proposal_services.accept_proposal(proposal, body.name or proposal.name, sheet)
    )


@operation(GM_OR_PLAYER)
def delete_proposal(call: Call, proposal: models.Proposal) -> None:
    """Decline a proposal, or take your own back."""
    proposal.delete()

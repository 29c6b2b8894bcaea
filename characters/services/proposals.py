"""Sheets that players send to the GM, and the GM's answer."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from characters.models import Character, Link, Proposal
from characters.services.campaigns import lock
from characters.services.sheets import save_character
from core.errors import Refusal, Stale, within
from core.messages import gettext_lazy as _
from core.shapes import clean_name, parse
from rules.engine.sheet import Sheet
from web.revisions import check_seen

MAX_PROPOSALS = 20


@transaction.atomic
def propose(player: Link, character: Character | None, name: str, sheet: Sheet, note: str = "") -> Proposal:
    """Ask the GM for a new or changed sheet. It replaces the player's earlier proposal for the same one."""
    campaign = player.campaign
    lock(campaign)
    name = clean_name(name)
    with within("sheet"):
        sheet.check(campaign.house)
    before = (character.read_sheet() if character else campaign.sheet_shape()).dump()
    changes = {key: value for key, value in sheet.dump().items() if value != before[key]}
    if character:
        Proposal.objects.filter(character=character).delete()
    else:
        player.proposals.filter(character=None, name=name).delete()
    if player.proposals.count() >= MAX_PROPOSALS:
        raise Refusal(_("You have too many sheets waiting for the GM."))
    return player.proposals.create(character=character, name=name, changes=changes, note=note)


def revision(proposal: Proposal) -> int:
    """The revision to accept a proposal against: its character's version, as proposals never change."""
    return proposal.character.version if proposal.character else 0


@transaction.atomic
def accept_proposal(
    proposal: Proposal, name: str, corrections: Mapping[str, Any], seen: str | int | None = None
) -> Character:
    """Store the proposed sheet, with the keys that the GM corrected."""
    campaign = proposal.player.campaign
    lock(campaign)
    waiting = Proposal.objects.select_related("character").filter(pk=proposal.pk).first()
    if waiting is None:
        raise Stale(_("This proposal has been replaced or settled in the meantime."))
    check_seen(seen, revision(waiting))
    with within("sheet"):
        sheet = parse(campaign.sheet_shape, waiting.proposed() | dict(corrections))
    character = waiting.character or Character(campaign=campaign, player=proposal.player)
    character.name = name
    waiting.delete()
    return save_character(character, sheet)


@transaction.atomic
def delete_proposal(proposal: Proposal) -> None:
    """The GM declines it, or its player takes it back."""
    lock(proposal.player.campaign)
    proposal.delete()

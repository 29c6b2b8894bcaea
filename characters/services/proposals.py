"""Sheets that players send to the GM, and the GM's answer."""

from django.db import transaction

from characters.models import Character, Link, Proposal
from characters.services.campaigns import lock
from characters.services.sheets import save_character
from core.errors import Refusal, Stale, within
from core.messages import gettext_lazy as _
from core.shapes import clean_name
from rules.engine.sheet import Sheet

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


@transaction.atomic
def accept_proposal(proposal: Proposal, name: str, sheet: Sheet, seen: int | None = None) -> Character:
    """Store the sheet as the GM approved or corrected it."""
    lock(proposal.player.campaign)
    if not Proposal.objects.filter(pk=proposal.pk).delete()[0]:
        raise Stale(_("This proposal has been replaced or settled in the meantime."))
    character = proposal.character or Character(campaign=proposal.player.campaign, player=proposal.player)
    character.name = name
    return save_character(character, sheet, seen)

"""Sheets that players send to the GM, and the GM's answer."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from characters.models import Character, Link, Proposal, Verdict
from characters.services import joining
from characters.services.campaigns import lock
from characters.services.sheets import save_character
from core.errors import Refusal, Stale, within
from core.messages import gettext_lazy as _
from core.shapes import clean_name, parse
from rules.engine.sheet import Sheet
from web.revisions import check_seen

MAX_PROPOSALS = 20
VERDICT_LIFE = timedelta(days=30)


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
    same = (
        Proposal.objects.filter(character=character)
        if character
        else player.proposals.filter(character=None, name=name)
    )
    earlier = list(Verdict.objects.filter(successor__in=same).values_list("pk", flat=True))
    earlier += [_settle(old, Verdict.Kind.REPLACED).pk for old in same]
    if player.newcomer_from:
        joining.note_sheet(player)
    if player.proposals.count() >= MAX_PROPOSALS:
        raise Refusal(_("You have too many sheets waiting for the GM."))
    was = {key: before[key] for key in changes} | {"name": character.name} if character else {}
    proposal = player.proposals.create(character=character, name=name, changes=changes, before=was, note=note)
    Verdict.objects.filter(pk__in=earlier).update(successor=proposal)
    return proposal


def _settle(proposal: Proposal, kind: Verdict.Kind, reason: str = "") -> Verdict:
    verdicts = proposal.player.verdicts
    verdicts.filter(at__lt=timezone.now() - VERDICT_LIFE).delete()
    verdict = verdicts.create(proposal=proposal.pk, kind=kind, name=str(proposal), reason=reason)
    proposal.delete()
    return verdict


def news_for(player: Link) -> QuerySet[Verdict]:
    """The GM's recent answers."""
    answers = player.verdicts.filter(kind__in=(Verdict.Kind.ACCEPTED, Verdict.Kind.DECLINED))
    return answers.filter(at__gte=timezone.now() - VERDICT_LIFE)


def dismiss_news(player: Link) -> None:
    news_for(player).delete()


def revision(proposal: Proposal) -> int:
    """The revision to accept a proposal against: its character's version, as proposals never change."""
    return proposal.character.version if proposal.character else 0


@transaction.atomic
def accept_proposal(
    proposal: Proposal, name: str | None, corrections: Mapping[str, Any], seen: str | int | None = None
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
    character.name = name or waiting.proposed_name
    _settle(waiting, Verdict.Kind.ACCEPTED)
    joining.admit(proposal.player)
    return save_character(character, sheet)


@transaction.atomic
def delete_proposal(proposal: Proposal, by_gm: bool, reason: str = "") -> None:
    """The GM declines it, or its player takes it back."""
    lock(proposal.player.campaign)
    if Proposal.objects.filter(pk=proposal.pk).exists():
        _settle(proposal, Verdict.Kind.DECLINED if by_gm else Verdict.Kind.WITHDRAWN, reason)

"""The losses that stay on characters and mounts: listing, keeping, taking back and healing them."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F
from django.shortcuts import get_object_or_404

from characters.models import Bearer, Campaign, Character, Mount
from characters.services.campaigns import lock
from core.shapes import parse
from rules.engine.losses import Kept, Listed


def listed(bearer: Bearer) -> list[Listed]:
    campaign: Campaign = bearer.campaign
    return campaign.losses.listed(bearer.read_sheet(), bearer.records(), campaign.house)


def keep(bearer: Bearer, new: Sequence[Kept]) -> None:
    """Add those of the records that they do not have yet. The row was read under the campaign's lock."""
    kept = bearer.records()
    known = {each.key for each in kept}
    if new := [each for each in new if each.key not in known]:
        _store(bearer, [*kept, *new])


def take_back(campaign: Campaign, ending: str) -> None:
    """Remove what is left of one ending's records, whoever has them."""
    lock(campaign)
    for bearers in (campaign.characters.select_related("mount"), campaign.mounts.all()):
        for bearer in bearers:
            if any(each["ending"] == ending for each in bearer.kept):
                _store(bearer, [each for each in bearer.records() if each.ending != ending])


@transaction.atomic
def heal(bearer: Bearer, key: str) -> None:
    """Remove one record. If it has gone already, nothing happens."""
    lock(bearer.campaign)
    bearer = get_object_or_404(type(bearer), pk=bearer.pk)
    kept = bearer.records()
    if (left := bearer.campaign.losses.without(kept, key)) != kept:
        _store(bearer, left)


def _store(bearer: Bearer, records: Sequence[Kept]) -> None:
    """Save the records, and on the sheet the figures that they add up to."""
    campaign, sheet = bearer.campaign, bearer.read_sheet()
    kept = sorted(records, key=lambda each: each.at)
    figures = campaign.losses.figures(sheet, kept, campaign.house)
    parse(type(sheet), sheet.dump() | figures)  # which refuses more wounds than a sheet holds
    bearer.sheet, bearer.kept = bearer.sheet | figures, [each.dump() for each in kept]
    bearer.version = F("version") + 1
    bearer.save(update_fields=["sheet", "kept", "version"])
    if isinstance(bearer, Mount):
        # A rider's sheet includes the mount, so a form that is open on it goes stale.
        Character.objects.filter(mount=bearer).update(version=F("version") + 1)

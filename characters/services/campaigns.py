"""Making and changing campaigns, and who runs them."""

from typing import Any

from django.db import transaction

from accounts.models import User
from characters.models import Campaign
from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.shapes import clean_name


def lock(campaign: Campaign) -> None:
    """Take the campaign's row, so that two edits of its sheets cannot pass the same check."""
    Campaign.objects.select_for_update(no_key=True).only("pk").get(pk=campaign.pk)


@transaction.atomic
def create_campaign(owner: User, **fields: Any) -> Campaign:
    campaign = Campaign.objects.create(owner=owner, **{**fields, "name": clean_name(fields["name"])})
    campaign.gms.add(owner)
    return campaign


def update_campaign(campaign: Campaign, **changes: Any) -> None:
    """Save only these fields, so that another GM's edit of the others stands."""
    if "name" in changes:
        changes["name"] = clean_name(changes["name"])
    for name, value in changes.items():
        setattr(campaign, name, value)
    campaign.save(update_fields=list(changes))


def remove_gm(campaign: Campaign, user: User, by: User) -> None:
    if user.pk == campaign.owner_id or by.pk not in (campaign.owner_id, user.pk):
        raise Refusal(_("Only the campaign's owner can remove a co-GM, and the owner stays."))
    campaign.gms.remove(user)

"""Campaigns and their house rules."""

from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from django.core.exceptions import PermissionDenied
from django.db import transaction
from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from characters import models
from characters.api.operations import ANYONE, GM, Call, operation
from characters.api.shapes import UNCHANGED, Change, Page, Paging, Revision, Seen, doc, read, revision_of
from characters.services import campaigns
from characters.services.campaigns import update_campaign
from combat.api.shapes import AnyHouse, Language, PostFormat, PostLimit, RulesetName
from combat.services import house
from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.shapes import Title, Whole, Words


class Campaign(TypedDict):
    id: int
    name: str
    ruleset: str
    language: str
    post_format: str
    post_limit: int | None
    time_zone: str
    revision: Revision


_zones = cache(available_timezones)


def _known_zone(name: str) -> str:
    if name not in _zones():
        raise Refusal(_("Name a time zone, such as Europe/Budapest."))
    return name


class CampaignChange(Change):
    name: Title = UNCHANGED
    language: Annotated[Language, doc("Of posts.")] = UNCHANGED
    post_format: PostFormat = UNCHANGED
    post_limit: Annotated[Whole | None, PostLimit, doc("Null keeps to the forum's usual limit.")] = UNCHANGED
    time_zone: Annotated[Words, AfterValidator(_known_zone), Field(examples=["Europe/Warsaw"])] = UNCHANGED


class NewCampaign(CampaignChange):
    name: Title = Field()
    ruleset: RulesetName


class HouseRules(TypedDict):
    house: AnyHouse
    revision: Revision


def _revision(campaign: models.Campaign) -> str:
    return revision_of([getattr(campaign, name) for name in CampaignChange.model_fields])


@operation(ANYONE)
def get_campaign(call: Call, campaign: models.Campaign) -> Campaign:
    """A campaign and how its posts are written."""
    return Campaign(
        id=campaign.pk,
        name=campaign.name,
        ruleset=campaign.ruleset,
        language=campaign.language,
        post_format=campaign.post_format,
        post_limit=campaign.post_limit,
        time_zone=campaign.time_zone,
        revision=_revision(campaign),
    )


@operation(ANYONE)
def list_campaigns(call: Call, query: Paging) -> Page[Campaign]:
    """The campaigns that you run, or the one that your link is for."""
    return query.page(call, call.campaigns(), lambda each: get_campaign(call, each))


@operation(GM, created=True)
def create_campaign(call: Call, body: NewCampaign) -> Campaign:
    """Start a campaign. Its ruleset cannot be changed later."""
    return get_campaign(call, campaigns.create_campaign(call.user, **body.given()))


@operation(GM, current=get_campaign)
@transaction.atomic
def change_campaign(call: Call, campaign: models.Campaign, body: CampaignChange, query: Seen) -> Campaign:
    """Rename a campaign, or change how its posts are written."""
    campaigns.lock(campaign)
    campaign.refresh_from_db()
    query.check(_revision(campaign))
    update_campaign(campaign, **body.given())
    return get_campaign(call, campaign)


@operation(GM)
def delete_campaign(call: Call, campaign: models.Campaign) -> None:
    """Delete a campaign and all that is in it. Only its owner can."""
    if campaign.owner_id != call.user.pk:
        raise PermissionDenied
    campaign.delete()


@operation(GM)
def get_house_rules(call: Call, campaign: models.Campaign) -> HouseRules:
    """The campaign's own figures."""
    return HouseRules(house=campaign.house.dump(), revision=house.revision(campaign.house))


@operation(GM, current=get_house_rules)
def set_house_rules(call: Call, campaign: models.Campaign, body: AnyHouse, query: Seen) -> HouseRules:
    """Replace the house rules. What is left out goes back to its default. Running fights keep theirs."""
    house.save(call.viewer(campaign), read(campaign.sheet_shape.house_shape, body), query.seen)
    return get_house_rules(call, campaign)

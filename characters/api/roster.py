"""Characters, NPCs and mounts."""

from typing import Annotated, Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from pydantic import Field
from typing_extensions import TypedDict

from characters import models
from characters.api.operations import GM, GM_OR_PLAYER, Call, operation
from characters.api.shapes import (
    UNCHANGED,
    AnyMount,
    AnySheet,
    Change,
    Figure,
    Id,
    Page,
    Paging,
    Printable,
    Revision,
    Seen,
    chosen,
    doc,
    figures,
    read,
)
from characters.forms.people import CharacterForm
from characters.models import Campaign, Role
from characters.services import campaigns
from characters.services.sheets import save_character, save_mount
from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.shapes import Flag, Title

Notes = Annotated[str, Field(max_length=vars(CharacterForm.base_fields["notes"])["max_length"]), Printable]
MERGED = doc("Keys that are left out keep their values.")


class Character(TypedDict):
    id: int
    campaign: int
    name: str
    npc: bool
    player: Annotated[int | None, doc("The id of their player's link.")]
    sheet: AnySheet
    derived: list[Figure]
    notes: Annotated[str | None, doc("For GMs only.")]
    revision: Revision


class CharacterChange(Change):
    name: Title = UNCHANGED
    npc: Flag = UNCHANGED
    player: Id | None = UNCHANGED
    notes: Notes = UNCHANGED
    sheet: Annotated[AnySheet, MERGED] = UNCHANGED


class NewCharacter(CharacterChange):
    name: Title = Field()


class StoredMount(TypedDict):
    id: int
    campaign: int
    rider: Annotated[int | None, doc("The id of a character.")]
    sheet: AnyMount
    derived: list[Figure]
    revision: Revision


class MountChange(Change):
    rider: Id | None = UNCHANGED
    sheet: Annotated[AnyMount, MERGED] = UNCHANGED


def characters_of(call: Call) -> QuerySet[models.Character]:
    """A player knows only their own."""
    characters = models.Character.objects.filter(campaign__in=call.campaigns()).select_related("mount")
    return characters if call.is_gm else characters.filter(player=call.token.link, npc=False)


def find_character(call: Call, pk: int) -> models.Character:
    return get_object_or_404(characters_of(call).select_related("campaign"), pk=pk)


def find_mount(call: Call, pk: int) -> models.Mount:
    if not call.is_gm:
        raise Http404
    return get_object_or_404(models.Mount, pk=pk, campaign__in=call.campaigns())


@operation(GM_OR_PLAYER)
def get_character(call: Call, character: models.Character) -> Character:
    """A character, with the figures that follow from their sheet."""
    sheet = character.read_sheet()
    return Character(
        id=character.pk,
        campaign=character.campaign_id,
        name=character.name,
        npc=character.npc,
        player=character.player_id,
        sheet=sheet.dump(),
        derived=figures(sheet.derived(character.campaign.house)),
        notes=character.notes if call.is_gm else None,
        revision=str(character.version),
    )


@operation(GM_OR_PLAYER)
def list_characters(call: Call, campaign: Campaign, query: Paging) -> Page[Character]:
    """A campaign's characters and NPCs. A player gets their own."""
    characters = characters_of(call).filter(campaign=campaign).prefetch_related("campaign")
    return query.page(call, characters, lambda each: get_character(call, each))


@operation(GM, created=True)
def create_character(call: Call, campaign: Campaign, body: NewCharacter) -> Character:
    """Add a character or an NPC."""
    return get_character(call, _save(models.Character(campaign=campaign, sheet={}), body))


@operation(GM, current=get_character)
@transaction.atomic
def change_character(
    call: Call, character: models.Character, body: CharacterChange, query: Seen
) -> Character:
    """Change a character. Running fights keep the sheet that they began with."""
    campaigns.lock(character.campaign)
    character = find_character(call, character.pk)
    query.check(character.version)
    return get_character(call, _save(character, body))


def _save(character: models.Character, body: CharacterChange) -> models.Character:
    campaign, given = character.campaign, body.given()
    sheet = read(campaign.sheet_shape, character.read_sheet().dump() | given.pop("sheet", {}), "sheet")
    if body.player:
        given["player"] = chosen(campaign.links.filter(role=Role.PLAYER), body.player, "player")
    for name, value in given.items():
        setattr(character, name, value)
    return save_character(character, sheet)


@operation(GM)
def delete_character(call: Call, character: models.Character) -> None:
    """Delete a character. Fights that they were in stay as they are."""
    character.delete()


@operation(GM)
def get_mount(call: Call, mount: models.Mount) -> StoredMount:
    """A mount. Its rider's sheet shows it too."""
    sheet, rider = mount.read_sheet(), getattr(mount, "rider", None)
    return StoredMount(
        id=mount.pk,
        campaign=mount.campaign_id,
        rider=rider.pk if rider else None,
        sheet=sheet.dump(),
        derived=figures(sheet.derived(mount.campaign.house)),
        revision=str(mount.version),
    )


@operation(GM)
def list_mounts(call: Call, campaign: Campaign, query: Paging) -> Page[StoredMount]:
    """A campaign's mounts."""
    return query.page(call, campaign.mounts.select_related("rider"), lambda each: get_mount(call, each))


@operation(GM, created=True)
def create_mount(call: Call, campaign: Campaign, body: MountChange) -> StoredMount:
    """Add a mount, if the campaign's rules have mounts."""
    return _save_mount(call, models.Mount(campaign=campaign, sheet={}), body)


@operation(GM, current=get_mount)
@transaction.atomic
def change_mount(call: Call, mount: models.Mount, body: MountChange, query: Seen) -> StoredMount:
    """Change a mount or its rider."""
    campaigns.lock(mount.campaign)
    mount = find_mount(call, mount.pk)
    query.check(mount.version)
    return _save_mount(call, mount, body)


def _save_mount(call: Call, mount: models.Mount, body: MountChange) -> StoredMount:
    campaign = mount.campaign
    if campaign.sheet_shape.mount_shape is None:
        raise Refusal(_("This campaign's rules have no mounts."))
    sheet = read(campaign.sheet_shape.mount_shape, mount.sheet | (body.sheet or {}), "sheet")
    rider: Any = getattr(mount, "rider", None)
    if "rider" in body.model_fields_set:
        rider = body.rider and chosen(campaign.characters.all(), body.rider, "rider")
    return get_mount(call, find_mount(call, save_mount(mount, sheet, rider).pk))


@operation(GM)
def delete_mount(call: Call, mount: models.Mount) -> None:
    """Delete a mount."""
    mount.delete()

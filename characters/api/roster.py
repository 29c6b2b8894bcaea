"""Characters, NPCs and mounts."""

from typing import Annotated

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from pydantic import Field
from typing_extensions import TypedDict

from characters import models
from characters.api.authentication import TokenRequest
from characters.api.permissions import IsGM, IsGMOrPlayer
from characters.api.shapes import AnyMount, AnySheet, Figure, figures
from characters.forms.people import CharacterForm
from characters.models import Campaign
from characters.services import sheets
from core.shapes import Flag, Title
from web.api.operations import operation
from web.api.pagination import Page, Paging
from web.api.shapes import UNCHANGED, Change, Id, Printable, Revision, Seen, doc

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


def characters_of(request: TokenRequest) -> QuerySet[models.Character]:
    """The characters that the caller may read: all for a GM, and their own for a player."""
    characters = models.Character.objects.filter(campaign__in=request.auth.campaigns()).select_related(
        "mount"
    )
    return characters if request.auth.is_gm else characters.filter(player=request.auth.link, npc=False)


def find_character(request: TokenRequest, pk: int) -> models.Character:
    return get_object_or_404(characters_of(request).select_related("campaign"), pk=pk)


def find_mount(request: TokenRequest, pk: int) -> models.Mount:
    if not request.auth.is_gm:
        raise Http404
    return get_object_or_404(models.Mount, pk=pk, campaign__in=request.auth.campaigns())


@operation(IsGMOrPlayer)
def get_character(request: TokenRequest, character: models.Character) -> Character:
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
        notes=character.notes if request.auth.is_gm else None,
        revision=str(character.version),
    )


@operation(IsGMOrPlayer)
def list_characters(request: TokenRequest, campaign: Campaign, query: Paging) -> Page[Character]:
    """A campaign's characters and NPCs. A player gets their own."""
    characters = characters_of(request).filter(campaign=campaign).prefetch_related("campaign")
    return query.page(request, characters, lambda each: get_character(request, each))


@operation(IsGM, created=True)
def create_character(request: TokenRequest, campaign: Campaign, body: NewCharacter) -> Character:
    """Add a character or an NPC."""
    return get_character(
        request, sheets.change_character(models.Character(campaign=campaign, sheet={}), body.given())
    )


@operation(IsGM, current=get_character)
def change_character(
    request: TokenRequest, character: models.Character, body: CharacterChange, query: Seen
) -> Character:
    """Change a character. Running fights keep the sheet that they began with."""
    return get_character(request, sheets.change_character(character, body.given(), query.seen))


@operation(IsGM)
def delete_character(request: TokenRequest, character: models.Character) -> None:
    """Delete a character. Fights that they were in stay as they are."""
    sheets.delete_character(character)


@operation(IsGM)
def get_mount(request: TokenRequest, mount: models.Mount) -> StoredMount:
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


@operation(IsGM)
def list_mounts(request: TokenRequest, campaign: Campaign, query: Paging) -> Page[StoredMount]:
    """A campaign's mounts."""
    return query.page(request, campaign.mounts.select_related("rider"), lambda each: get_mount(request, each))


@operation(IsGM, created=True)
def create_mount(request: TokenRequest, campaign: Campaign, body: MountChange) -> StoredMount:
    """Add a mount, if the campaign's rules have mounts."""
    return get_mount(request, sheets.change_mount(models.Mount(campaign=campaign, sheet={}), body.given()))


@operation(IsGM, current=get_mount)
def change_mount(request: TokenRequest, mount: models.Mount, body: MountChange, query: Seen) -> StoredMount:
    """Change a mount or its rider. A mount that the rider had until now is left with none."""
    return get_mount(request, sheets.change_mount(mount, body.given(), query.seen))


@operation(IsGM)
def delete_mount(request: TokenRequest, mount: models.Mount) -> None:
    """Delete a mount."""
    sheets.delete_mount(mount)

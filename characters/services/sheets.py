"""Storing and deleting characters and mounts."""

from collections.abc import Mapping
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import F
from django.shortcuts import get_object_or_404

from characters.models import Character, Mount, Role
from characters.services.campaigns import lock
from core.errors import Refusal, within
from core.messages import gettext_lazy as _
from core.shapes import clean_name, parse
from rules.engine.sheet import Derives, Sheet
from web.lookups import chosen
from web.revisions import check_seen

Row = TypeVar("Row", Character, Mount)


@transaction.atomic
def save_character(character: Character, sheet: Sheet, seen: int | None = None) -> Character:
    """Store a new or edited character. `seen` is the version that the editor began from."""
    campaign = character.campaign
    lock(campaign)
    character.name = clean_name(character.name)
    if character.pk:
        stored = _stored(character, seen)
        character.version, character.mount = stored.version + 1, stored.mount
        character.sheet, character.kept = stored.sheet, stored.kept
    if campaign.characters.filter(name=character.name).exclude(pk=character.pk).exists():
        raise Refusal(_("This campaign already has a character of that name."), "name")
    with within("sheet"):
        sheet.check(campaign.house)
    own = sheet.dump()
    character.mount = _stable(character, own.pop("mount", None))
    character.write(own)
    if character.npc:
        character.player = None
    character.save()
    return character


@transaction.atomic
def change_character(character: Character, changes: Mapping[str, Any], seen: str | None = None) -> Character:
    """Set only these fields and keys of `sheet`, on a stored or a new character. `player` is an id."""
    campaign, fields = character.campaign, dict(changes)
    lock(campaign)
    if character.pk:
        character = _stored(character, seen)
    with within("sheet"):
        sheet = parse(campaign.sheet_shape, character.read_sheet().dump() | fields.pop("sheet", {}))
    if fields.get("player"):
        fields["player"] = chosen(
            campaign.links.admitted().filter(role=Role.PLAYER), fields["player"], "player"
        )
    for name, value in fields.items():
        setattr(character, name, value)
    return save_character(character, sheet)


@transaction.atomic
def delete_character(character: Character) -> None:
    """Delete a character. Their fights stay as they are, and their mount stays in the campaign."""
    lock(character.campaign)
    character.delete()


def _stable(character: Character, sheet: dict[str, Any] | None) -> Mount | None:
    """Save the mount on a character's sheet as its own row. A mount taken off a sheet is not deleted."""
    if sheet is None:
        return None
    mount = character.mount or Mount(campaign=character.campaign, version=0)
    if mount.sheet != sheet:
        mount.write(sheet)
        mount.version += 1
        mount.save()
    return mount


@transaction.atomic
def save_mount(mount: Mount, sheet: Derives, rider: Character | None, seen: int | None = None) -> Mount:
    lock(mount.campaign)
    if mount.pk:
        stored = _stored(mount, seen)
        mount.sheet, mount.kept, mount.version = stored.sheet, stored.kept, stored.version + 1
    with within("sheet"):
        sheet.check(mount.campaign.house)
    mount.write(sheet.dump())
    mount.save()
    # A rider's sheet includes the mount, so a form that is open on it goes stale.
    Character.objects.filter(mount=mount).update(mount=None, version=F("version") + 1)
    if rider:
        # A mount that they had until now loses its rider, so a form that is open on it goes stale too.
        Mount.objects.filter(rider=rider).update(version=F("version") + 1)
        Character.objects.filter(pk=rider.pk).update(mount=mount, version=F("version") + 1)
    return mount


@transaction.atomic
def change_mount(mount: Mount, changes: Mapping[str, Any], seen: str | None = None) -> Mount:
    """Set only these keys of `sheet`, on a stored or a new mount, and its `rider` if an id is given."""
    campaign = mount.campaign
    lock(campaign)
    if mount.pk:
        mount = _stored(mount, seen)
    if campaign.sheet_shape.mount_shape is None:
        raise Refusal(_("This campaign's rules have no mounts."))
    with within("sheet"):
        sheet = parse(campaign.sheet_shape.mount_shape, mount.sheet | changes.get("sheet", {}))
    rider = getattr(mount, "rider", None)
    if "rider" in changes:
        rider = changes["rider"] and chosen(campaign.characters.all(), changes["rider"], "rider")
    return _stored(save_mount(mount, sheet, rider))


@transaction.atomic
def delete_mount(mount: Mount) -> None:
    lock(mount.campaign)
    mount.delete()


def _stored(row: Row, seen: str | int | None = None) -> Row:
    """Read the row again, and refuse if it has changed since `seen`. Call it under the campaign's lock."""
    stored = get_object_or_404(type(row), pk=row.pk)
    check_seen(seen, stored.version)
    stored.campaign = row.campaign
    return stored

"""Storing characters and mounts."""

from typing import Any

from django.db import transaction
from django.db.models import F

from characters.models import Character, Mount
from characters.services.campaigns import lock
from core.errors import Refusal, Stale, within
from core.messages import gettext_lazy as _
from core.shapes import clean_name
from rules.engine.sheet import Derives, Sheet


@transaction.atomic
def save_character(character: Character, sheet: Sheet, seen: int | None = None) -> Character:
    """Store a new or edited character. `seen` is the version that the editor began from."""
    campaign = character.campaign
    lock(campaign)
    character.name = clean_name(character.name)
    if character.pk:
        stored = Character.objects.get(pk=character.pk)
        _check_fresh(stored.version, seen)
        character.version, character.mount = stored.version + 1, stored.mount
    if campaign.characters.filter(name=character.name).exclude(pk=character.pk).exists():
        raise Refusal(_("This campaign already has a character of that name."), "name")
    with within("sheet"):
        sheet.check(campaign.house)
    character.sheet = sheet.dump()
    character.mount = _stable(character, character.sheet.pop("mount", None))
    if character.npc:
        character.player = None
    character.save()
    return character


def _stable(character: Character, sheet: dict[str, Any] | None) -> Mount | None:
    """The row for the mount on a sheet. One that is taken off a sheet stays in the campaign."""
    if sheet is None:
        return None
    mount = character.mount or Mount(campaign=character.campaign, version=0)
    if mount.sheet != sheet:
        mount.sheet, mount.version = sheet, mount.version + 1
        mount.save()
    return mount


@transaction.atomic
def save_mount(mount: Mount, sheet: Derives, rider: Character | None, seen: int | None = None) -> Mount:
    lock(mount.campaign)
    if mount.pk:
        mount.version = Mount.objects.get(pk=mount.pk).version
        _check_fresh(mount.version, seen)
        mount.version += 1
    with within("sheet"):
        sheet.check(mount.campaign.house)
    mount.sheet = sheet.dump()
    mount.save()
    # A rider's sheet includes the mount, so a form that is open on it goes stale.
    Character.objects.filter(mount=mount).update(mount=None, version=F("version") + 1)
    if rider:
        Character.objects.filter(pk=rider.pk).update(mount=mount, version=F("version") + 1)
    return mount


def _check_fresh(version: int, seen: int | None) -> None:
    if seen is not None and seen != version:
        raise Stale(_("Someone changed this while you were editing. Save again to replace their version."))

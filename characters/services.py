"""Changes to campaigns, sheets and links. Pages and the API both come through here."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from characters.models import Campaign, Character, Link, Mount, Proposal, Role, new_token
from characters.sheets.base import Derives, Sheet
from core.errors import Refusal, Stale, within
from core.shapes import Shape, Title, parse

INVITATION_LIFE = timedelta(days=7)
MAX_PROPOSALS = 20


class _Named(Shape):
    name: Title


def clean_name(name: str) -> str:
    return parse(_Named, {"name": name}).name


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


@transaction.atomic
def create_link(campaign: Campaign, role: str, name: str, characters: list[Character] | None = None) -> Link:
    expires = timezone.now() + INVITATION_LIFE if role == Role.GM else None
    link = campaign.links.create(role=role, name=clean_name(name), expires=expires)
    if characters and role == Role.PLAYER:
        theirs = campaign.characters.filter(pk__in=[character.pk for character in characters], npc=False)
        theirs.update(player=link, version=F("version") + 1)
    return link


def replace_link(link: Link) -> Link:
    """Give the same person a new address. The old one stops working."""
    link.token, link.revoked = new_token(), False
    link.expires = link.expires and timezone.now() + INVITATION_LIFE
    link.save(update_fields=["token", "revoked", "expires"])
    return link


def revoke_link(link: Link) -> None:
    link.revoked = True
    link.save(update_fields=["revoked"])


@transaction.atomic
def accept_invitation(invitation: Link, user: User) -> None:
    # Deleting is the check: of two people who accept at once, only one removes the row.
    if not Link.objects.working().filter(token=invitation.token, role=Role.GM).delete()[0]:
        raise Refusal(_("This invitation has been used."))
    invitation.campaign.gms.add(user)


def remove_gm(campaign: Campaign, user: User, by: User) -> None:
    if user.pk == campaign.owner_id or by.pk not in (campaign.owner_id, user.pk):
        raise Refusal(_("Only the campaign's owner can remove a co-GM, and the owner stays."))
    campaign.gms.remove(user)

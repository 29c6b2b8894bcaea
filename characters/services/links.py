"""The private links that let people into a campaign."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from characters.models import Campaign, Character, Link, Role, new_token
from characters.services.campaigns import lock
from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.shapes import clean_name

INVITATION_LIFE = timedelta(days=7)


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
    lock(invitation.campaign)
    # Deleting is the check: of two people who accept at once, only one removes the row.
    if not Link.objects.working().filter(token=invitation.token, role=Role.GM).delete()[0]:
        raise Refusal(_("This invitation has been used."))
    invitation.campaign.gms.add(user)

"""Newcomers from a campaign's join link. Until the GM accepts a sheet of theirs, they can only send one."""

from contextlib import suppress
from datetime import timedelta
from ipaddress import ip_address, ip_network

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from characters.models import Link, Role
from characters.services.campaigns import lock
from core.errors import Busy, Refusal
from core.messages import gettext_lazy as _
from core.shapes import clean_name

LIFE = timedelta(days=30)  # of a newcomer's link, from when they last sent a sheet
FIRST_DAY = timedelta(days=1)  # to send the first one
MAX_FROM_ONE_ADDRESS = 3
MAX_WAITING = 100
MAX_SENT = 10


@transaction.atomic
def arrive(door: Link, name: str, address: str) -> Link:
    """Give a newcomer a link of their own."""
    campaign, name, origin = door.campaign, clean_name(name), _origin(address)
    lock(campaign)
    newcomers = campaign.links.exclude(newcomer_from="")
    newcomers.filter(expires__lte=timezone.now()).delete()
    players = campaign.links.working().admitted().filter(role=Role.PLAYER).values_list("name", flat=True)
    if name.casefold() in map(str.casefold, players):
        raise Refusal(
            _("Someone of that name plays here already. If it is you, ask the GM for your link."), "name"
        )
    if newcomers.filter(newcomer_from=origin).count() >= MAX_FROM_ONE_ADDRESS:
        raise Busy(
            _("Several newcomers from your network are waiting already. Use your own link, or ask the GM.")
        )
    if newcomers.count() >= MAX_WAITING:
        raise Busy(_("Too many newcomers are waiting for the GM. Try again in a few days."))
    return campaign.links.create(
        role=Role.PLAYER, name=name, newcomer_from=origin, expires=timezone.now() + FIRST_DAY
    )


def note_sheet(newcomer: Link) -> None:
    """Count a sheet that is about to be stored. The caller holds the campaign's lock."""
    if newcomer.proposals.exists():
        raise Refusal(_("Your first character is still waiting for the GM. Withdraw it to send another."))
    if newcomer.verdicts.count() >= MAX_SENT:
        raise Refusal(_("You have sent too many sheets through this link. Ask the GM for one of your own."))
    Link.objects.filter(pk=newcomer.pk).exclude(newcomer_from="").update(expires=timezone.now() + LIFE)


def admit(player: Link) -> None:
    Link.objects.filter(pk=player.pk).exclude(newcomer_from="").update(newcomer_from="", expires=None)


def _origin(address: str) -> str:
    """A digest, so that no address is stored. One IPv6 subscriber has a whole /64."""
    with suppress(ValueError):
        if (read := ip_address(address)).version == 6:
            address = str(getattr(read, "ipv4_mapped", None) or ip_network((read, 64), strict=False))
    return salted_hmac("newcomer", address, algorithm="sha256").hexdigest()[:32]

"""What the live streams show, and to whom."""

from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from characters.access import Viewer
from characters.models import Campaign, Link, Role
from combat.models import Fight
from combat.tracker import fragments
from core.messages import current_language
from web.live import Feed

PUBLIC = "public"


def feed_for(viewer: Viewer | None, fight: Fight) -> Feed:
    """The feed that this viewer watches. GMs share one, spectators another, and each player has their own."""
    audience = PUBLIC
    if viewer and viewer.is_gm:
        audience = Role.GM
    elif viewer and viewer.link and viewer.role == Role.PLAYER:
        audience = viewer.link.token
    # A GM sees their own change in the reply to their click.
    return Feed(fight.pk, audience, current_language(), can_wait=audience == Role.GM)


def grant_for(request: HttpRequest, viewer: Viewer, fight: Fight) -> str:
    if viewer.link and viewer.role == Role.PLAYER:
        return f"{viewer.link.token}/{fight.pk}"
    if viewer.link:
        return viewer.link.token
    return f"{viewer.campaign.pk}:{request.user.pk}:{request.session.session_key}"


def versions(fight_ids: set[int]) -> dict[int, int]:
    return dict(Fight.objects.filter(pk__in=fight_ids).values_list("pk", "version"))


def render(feed: Feed) -> str:
    fight = Fight.objects.select_related("campaign").get(pk=feed.fight)
    if feed.audience == Role.GM:
        return fragments.live(Viewer(fight.campaign, Role.GM, ""), fight)
    link = None if feed.audience == PUBLIC else fight.campaign.links.filter(token=feed.audience).first()
    return fragments.live(Viewer.of(link) if link else None, fight)


def valid(grants: set[str]) -> set[str]:
    """The grants that may still watch: links that still work, and GMs who are still signed in."""
    gms = {grant: grant.split(":") for grant in grants if ":" in grant}
    holding = set(
        Link.objects.working().filter(token__in=grants - gms.keys()).values_list("token", flat=True)
    )
    if players := {grant for grant in grants if "/" in grant}:
        holding |= players & _in_their_fights(players)
    if gms:
        campaigns, users, keys = zip(*gms.values(), strict=True)
        staff = set(Campaign.objects.filter(pk__in=campaigns).values_list("pk", "gms"))
        sessions = Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())
        hashes = {each.pk: each.get_decoded().get(HASH_SESSION_KEY) for each in sessions}
        # A new password signs the account's other sessions out, but leaves their rows.
        accounts = User.objects.filter(pk__in=users, is_active=True)
        signed_in = {(each.pk, each.get_session_auth_hash()) for each in accounts}
        holding |= {
            grant
            for grant, (campaign, user, key) in gms.items()
            if (int(campaign), int(user)) in staff and (int(user), hashes.get(key)) in signed_in
        }
    return holding


def _in_their_fights(grants: set[str]) -> set[str]:
    """A player's grant holds while their link works and they have a character in its fight."""
    links = Link.objects.working().filter(token__in={grant.partition("/")[0] for grant in grants}).order_by()
    pairs = links.values_list("token", "characters__fights").union(
        links.values_list("token", "sheetless__fight")
    )
    return {f"{token}/{fight}" for token, fight in pairs}

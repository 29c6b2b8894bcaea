"""The links that let players, moderators, spectators, newcomers and co-GMs in."""

from datetime import timedelta
from functools import partial

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from characters.access import for_gm, signed_in, site_address, working_link
from characters.forms.people import JoinForm, LinkForm
from characters.models import Campaign, Link, Role
from characters.services import campaigns, joining
from characters.services import links as link_services
from characters.services.links import accept_invitation, create_link
from core.collation import by_name
from core.errors import Busy, Refusal
from core.messages import gettext_lazy as _
from web.forms.shapes import refuse
from web.once import make_once, once
from web.views import posted, status_of, tell

JOINED = "joined"  # a cookie


@once
@for_gm
def links(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = LinkForm(campaign, posted(request))
    if form.is_valid():
        entered = form.cleaned_data
        try:
            create_link(campaign, entered["role"], entered["name"], list(entered.get("characters", ())))
            return redirect("links", campaign.pk)
        except Refusal as refusal:
            refuse(refusal, form)
    context = {
        "campaign": campaign,
        "form": form,
        "links": sorted(
            by_name(campaign.links.admitted().prefetch_related("characters")),
            key=lambda link: link.role != Role.PLAYER,
        ),
        "site": site_address(request),
        "reachable": bool(settings.PUBLIC_URL),
    }
    return render(request, "characters/links.html", context, status=status_of(request))


@for_gm
@require_POST
def replace_link(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    link_services.replace_link(get_object_or_404(campaign.links, pk=pk))
    tell(request, _("The old link no longer works. Send the new one."))
    return redirect("links", campaign.pk)


@for_gm
@require_POST
def revoke_link(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    link_services.revoke_link(get_object_or_404(campaign.links, pk=pk))
    return redirect("links", campaign.pk)


@for_gm
@require_POST
def remove_gm(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    try:
        campaigns.remove_gm(campaign, get_object_or_404(campaign.gms, pk=pk), by=signed_in(request))
    except Refusal as refusal:
        tell(request, refusal.message, messages.ERROR)
    return redirect("home") if pk == request.user.pk else redirect("links", campaign.pk)


@once
@login_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    link = working_link(token, Role.GM)
    if request.method != "POST":
        return render(request, "characters/invitation.html", {"invitation": link})
    try:
        accept_invitation(link, signed_in(request))
    except Refusal as refusal:
        tell(request, refusal.message, messages.ERROR)
        return redirect("home")
    return redirect(link.campaign)


def join(request: HttpRequest, token: str) -> HttpResponse:
    """A newcomer gives their name, and goes on to their sheet under a link of their own."""
    door, form, status = working_link(token, Role.JOIN), JoinForm(posted(request)), status_of(request)
    if form.is_valid():
        name, address = form.cleaned_data["name"], request.META.get("REMOTE_ADDR", "")
        # A visitor's form is told from others by its CSRF token, which is masked afresh for each showing.
        showing = request.POST.getlist("csrfmiddlewaretoken")[:1]
        arrive = partial(joining.arrive, door, name, address)
        try:
            newcomer = make_once(door.campaign.links.all(), "".join(showing), name.encode(), arrive)
            return _remembering(request, newcomer, redirect("propose_new", newcomer.token))
        except Refusal as refusal:
            status = 429 if isinstance(refusal, Busy) else status
            refuse(refusal, form)
    known = door.campaign.links.working().filter(token=request.COOKIES.get(JOINED, ""), role=Role.PLAYER)
    context = {"campaign": door.campaign, "form": form, "own_link": known.first()}
    return render(request, "characters/join.html", context, status=status)


def _remembering(request: HttpRequest, newcomer: Link, response: HttpResponse) -> HttpResponse:
    """Someone who has not kept their own link comes back by the one on the forum."""
    response.set_cookie(
        JOINED,
        newcomer.token,
        max_age=timedelta(days=90),
        path=request.path,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response

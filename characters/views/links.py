"""The links that let players, moderators, spectators and co-GMs in."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from characters.access import for_gm, signed_in, site_address, working_link
from characters.forms.people import LinkForm
from characters.models import Campaign, Role
from characters.services import campaigns
from characters.services import links as link_services
from characters.services.links import accept_invitation, create_link
from core.collation import by_name
from core.errors import Refusal
from core.messages import gettext_lazy as _
from web.forms.shapes import refuse
from web.once import once
from web.views import posted, status_of, tell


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
            by_name(campaign.links.prefetch_related("characters")),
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

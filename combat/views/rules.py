"""The rules reference, and the house rules that fill its gaps."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from characters.access import Viewer, for_gm, signed_in
from characters.forms.shapes import ShapeForm, status_of
from characters.models import Campaign
from combat.models import Publication
from combat.rules.registry import RULESETS
from combat.services import house
from combat.views.record import fight_at
from core.errors import Refusal, Stale
from core.shapes import differences


@require_safe
@for_gm
def reference(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    sections = RULESETS[campaign.ruleset].reference(campaign.house)
    context = {"base": "campaign_base.html", "campaign": campaign, "sections": sections}
    return render(request, "rules/reference.html", context)


@require_safe
def fights_reference(request: HttpRequest, address: str) -> HttpResponse:
    fight = fight_at(address)
    opening = Publication.objects.filter(round__fight=fight, round__number=0).earliest("pk")
    sections = fight.ruleset.reference(fight.ruleset.load_state(opening.state).house)
    context = {"base": "guest_base.html", "campaign": fight.campaign, "fight": fight, "sections": sections}
    return render(request, "rules/reference.html", context)


@for_gm
def house_rules(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if not campaign.has_house_rules:
        raise Http404
    viewer, resetting = Viewer.gm(campaign, signed_in(request)), "reset" in request.POST
    seen = request.POST.get("seen", house.revision(campaign.house))
    form = _form(campaign, request if request.method == "POST" and not resetting else None)
    refusal, changes = None, None
    try:
        if resetting:
            house.reset(viewer, seen)
        elif form.is_valid():
            house.save(viewer, form.result, seen)
        if resetting or form.is_valid():
            messages.success(
                request, _("Saved. Fights that have started keep the figures that they began with.")
            )
            return redirect("house_rules", campaign.pk)
    except Refusal as error:
        refusal = error
    if isinstance(refusal, Stale):
        seen = house.revision(campaign.house)
        changes = None if resetting else differences(campaign.house, form.result)
    context = {
        "campaign": campaign,
        "form": form,
        "seen": seen,
        "problems": refusal.problems if refusal else (),
        "differences": changes,
    }
    return render(request, "rules/house.html", context, status=status_of(request, refusal))


def _form(campaign: Campaign, request: HttpRequest | None) -> ShapeForm:
    rules = campaign.house
    return ShapeForm(type(rules), request and request.POST, start=rules.dump(), picks=rules.picks())

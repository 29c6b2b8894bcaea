"""Sheets that players fill in or change, and the GM's review of them."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from characters.access import signed_in, working_link
from characters.forms.people import PersonForm, ProposalForm
from characters.models import Proposal, Role
from characters.services import proposals as proposal_services
from characters.services.proposals import accept_proposal
from characters.views.editor import edit_sheet
from characters.views.importing import pasted_sheet
from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.shapes import differences, parse
from rules.engine.sheet import Sheet
from web.once import once
from web.views import posted, tell


def propose(request: HttpRequest, token: str, pk: int | None = None) -> HttpResponse:
    player = working_link(token, Role.PLAYER)
    character = None if pk is None else get_object_or_404(player.characters, pk=pk, npc=False)
    waiting = player.proposals.filter(character=character).first() if character else None
    name, changes = (character.name, {}) if character else pasted_sheet(request, player)
    draft = waiting or Proposal(player=player, character=character, name=name, changes=changes)
    form = ProposalForm(posted(request), initial={"name": draft.name, "note": draft.note})

    def save(sheet: Sheet, seen: int | None) -> str:
        proposal_services.propose(
            player, character, form.cleaned_data["name"], sheet, form.cleaned_data["note"]
        )
        tell(request, _("Sent to the GM."))
        return player.get_absolute_url()

    return edit_sheet(
        request,
        player.campaign,
        template="characters/propose.html",
        form=form,
        shape=player.campaign.sheet_shape,
        start=draft.proposed(),
        version=character.version if character else 0,
        save=save,
        for_gm=False,
        link=player,
        character=character,
    )


def _waiting(request: HttpRequest, pk: int) -> Proposal:
    proposals = Proposal.objects.select_related("player__campaign", "character")
    return get_object_or_404(proposals, pk=pk, player__campaign__gms=signed_in(request))


@once
@login_required
def review(request: HttpRequest, pk: int) -> HttpResponse:
    proposal = _waiting(request, pk)
    campaign = proposal.player.campaign
    form = PersonForm(posted(request), initial={"name": proposal.name})
    try:
        changes = differences(proposal.current_sheet(), parse(campaign.sheet_shape, proposal.proposed()))
    except Refusal:
        changes = []  # It clashes with a later edit of the GM's, and the editor says how.

    def save(sheet: Sheet, seen: int | None) -> str:
        character = accept_proposal(proposal, form.cleaned_data["name"], sheet.dump(), seen)
        tell(request, _("Saved: {name}.", name=character.name))
        return reverse("roster", args=[campaign.pk])

    return edit_sheet(
        request,
        campaign,
        template="characters/review.html",
        form=form,
        shape=campaign.sheet_shape,
        start=proposal.proposed(),
        version=proposal_services.revision(proposal),
        save=save,
        proposal=proposal,
        changes=changes,
    )


@once
@login_required
@require_POST
def decline(request: HttpRequest, pk: int) -> HttpResponse:
    proposal = _waiting(request, pk)
    proposal_services.delete_proposal(proposal)
    return redirect("roster", proposal.player.campaign_id)

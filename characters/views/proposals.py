"""Sheets that players fill in or change, and the GM's review of them."""

from functools import wraps

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from characters.access import signed_in, working_link
from characters.forms.people import DeclineForm, ProposalForm, ReviewForm
from characters.models import Proposal, Role, Verdict
from characters.services import proposals as proposal_services
from characters.services.proposals import accept_proposal
from characters.views.editor import edit_sheet
from characters.views.importing import pasted_sheet
from core.errors import Refusal, Stale
from core.messages import gettext_lazy as _
from core.shapes import differences, parse
from rules.engine.sheet import Sheet
from web.once import once
from web.views import View, posted, tell

SENT_AGAIN = _("The player has sent this sheet again. Check the new changes; your corrections are kept.")


def propose(request: HttpRequest, token: str, pk: int | None = None) -> HttpResponse:
    player = working_link(token, Role.PLAYER)
    character = None if pk is None else get_object_or_404(player.characters, pk=pk, npc=False)
    waiting = player.proposals.filter(character=character).first() if character else None
    name, changes = (character.name, {}) if character else pasted_sheet(request, player)
    draft = waiting or Proposal(player=player, character=character, name=name, changes=changes)
    form = ProposalForm(posted(request), initial={"name": draft.proposed_name, "note": draft.note})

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


@require_POST
def withdraw(request: HttpRequest, token: str, pk: int) -> HttpResponse:
    player = working_link(token, Role.PLAYER)
    # The GM may have answered meanwhile, and the player's page then says how.
    for proposal in player.proposals.filter(pk=pk):
        proposal_services.delete_proposal(proposal, by_gm=False)
    return redirect(player)


@require_POST
def dismiss(request: HttpRequest, token: str) -> HttpResponse:
    player = working_link(token, Role.PLAYER)
    proposal_services.dismiss_news(player)
    return redirect(player)


def for_reviewer(view: View) -> View:
    """Turn a route's `pk` into the proposal that waits: that one, or the one that its player sent instead."""

    @once
    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, pk: int) -> HttpResponseBase:
        ours = {"player__campaign__gms": signed_in(request)}
        if proposal := Proposal.objects.filter(pk=pk, **ours).first():
            return view(request, proposal, pk)
        verdict = get_object_or_404(Verdict, proposal=pk, **ours)
        if verdict.successor:
            return view(request, verdict.successor, pk)
        tell(request, _("This proposal has been replaced or settled in the meantime."), messages.WARNING)
        return redirect("roster", verdict.player.campaign_id)

    return guarded


@for_reviewer
def review(request: HttpRequest, proposal: Proposal, asked_for: int) -> HttpResponse:
    campaign, character = proposal.player.campaign, proposal.character
    shown = request.POST.get("shown") or str(asked_for)
    data = request.POST.copy() if request.method == "POST" else None
    if data:
        data["shown"] = str(proposal.pk)  # so that sending the page again accepts what it now shows
    form = ReviewForm(data, initial={"name": proposal.proposed_name, "shown": proposal.pk})
    try:
        changes = differences(proposal.current_sheet(), parse(campaign.sheet_shape, proposal.proposed()))
    except Refusal:
        changes = []  # It clashes with a later edit of the GM's, and the editor says how.

    def save(sheet: Sheet, seen: int | None) -> str:
        if shown != str(proposal.pk):
            raise Stale(SENT_AGAIN)
        saved = accept_proposal(
            proposal, form.cleaned_data["name"], sheet.dump(), seen if character else None
        )
        tell(request, _("Saved: {name}.", name=saved.name))
        return reverse("roster", args=[campaign.pk])

    return edit_sheet(
        request,
        campaign,
        template="characters/review.html",
        form=form,
        shape=campaign.sheet_shape,
        start=proposal.proposed(),
        # Never 0: even for a new character, the GM's corrections must be told from the player's changes.
        version=proposal_services.revision(proposal) or 1,
        save=save,
        proposal=proposal,
        changes=changes,
        running=character.fights.filter(status="running") if character else (),
    )


@for_reviewer
@require_POST
def decline(request: HttpRequest, proposal: Proposal, asked_for: int) -> HttpResponse:
    form = DeclineForm(request.POST)
    if proposal.pk != asked_for or not form.is_valid():
        tell(request, form.errors["reason"][0] if form.errors else SENT_AGAIN, messages.WARNING)
        return redirect("review", proposal.pk)
    proposal_services.delete_proposal(proposal, by_gm=True, reason=form.cleaned_data["reason"])
    return redirect("roster", proposal.player.campaign_id)

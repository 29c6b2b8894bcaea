"""Sheets that come from a forum or a spreadsheet, and the roster going back to one."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from characters.access import for_gm, working_link
from characters.forms.importing import ImportForm, PasteForm
from characters.importing import CONTENT_TYPES, Entry, Reading, defaulted, services
from characters.importing.services import Arrival
from characters.models import Campaign, Link, Role
from core.errors import Refusal, Stale
from core.messages import gettext_lazy as _
from core.shapes import asked, differences, worded
from web.forms.shapes import refuse
from web.views import posted, status_of, tell

SHOWN = 50  # of each kind in full. The others are only named, which keeps a long preview light.


@for_gm
def import_sheets(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = ImportForm(posted(request), request.FILES or None)
    if "back" in request.POST:
        form = ImportForm(initial={"text": request.POST.get("text"), "npc": "npc" in request.POST})
        return _ask(request, campaign, form, 200)
    if form.is_valid():
        try:
            reading = services.read_for(campaign, form.cleaned_data["source"])
            return _preview(request, campaign, reading, form.cleaned_data["npc"])
        except Refusal as refusal:
            refuse(refusal, form)
    return _ask(request, campaign, form, status_of(request))


def _ask(request: HttpRequest, campaign: Campaign, form: ImportForm, status: int) -> HttpResponse:
    return render(request, "characters/import.html", {"campaign": campaign, "form": form}, status=status)


def _preview(
    request: HttpRequest, campaign: Campaign, reading: Reading, npc: bool, stale: Stale | None = None
) -> HttpResponse:
    preview = services.preview(campaign, reading.entries, npc=npc)
    # The page carries what was read, so nothing is kept on the server for a preview that is abandoned.
    entries = [(str(entry.place), entry.name, entry.npc, entry.given) for entry in reading.entries]
    context = {
        "campaign": campaign,
        "preview": preview,
        "new": [(arrival, _understood(arrival)) for arrival in preview.new[:SHOWN]],
        "changed": [(arrival, _changes(arrival)) for arrival in preview.changed[:SHOWN]],
        "more_new": preview.new[SHOWN:],
        "more_changed": preview.changed[SHOWN:],
        "warnings": reading.warnings,
        "defaulted": defaulted((arrival.entry for arrival in preview.new), campaign.sheet_shape),
        "agreed": signing.dumps([entries, npc, preview.fingerprint], salt=_salt(campaign), compress=True),
        "text": request.POST.get("text", ""),
        "npc": npc,
        "stale": stale,
    }
    return render(request, "characters/import_preview.html", context, status=409 if stale else 200)


def _salt(campaign: Campaign) -> str:
    return f"import:{campaign.pk}"


def _understood(arrival: Arrival) -> list[tuple[object, object]]:
    asks = asked(type(arrival.sheet))
    given = (key for key in asks if key in arrival.entry.given)
    return [(asks[key].label, worded(getattr(arrival.sheet, key), asks[key])) for key in given]


def _changes(arrival: Arrival) -> Sequence[tuple[object, object, object]]:
    assert arrival.stored
    assert arrival.before
    was = arrival.stored.npc
    npc = [(_("NPC"), worded(was), worded(arrival.npc))] if was != arrival.npc else []
    return [*npc, *differences(arrival.before, arrival.sheet)]


@for_gm
def confirm(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    try:
        rows, npc, seen = signing.loads(request.POST.get("agreed", ""), salt=_salt(campaign))
    except signing.BadSignature:
        return redirect("import_sheets", campaign.pk)
    entries = [Entry(*row) for row in rows]
    update = request.POST.get("existing") == "update"
    try:
        outcome = services.import_sheets(campaign, entries, npc=npc, update=update, seen=seen)
    except Stale as stale:
        return _preview(request, campaign, Reading(entries), npc, stale)
    except Refusal as refusal:  # the house rules or a stored sheet have changed
        for problem in refusal.problems:
            tell(request, problem, messages.ERROR)
        return redirect("import_sheets", campaign.pk)
    tell(request, _("Added: {added}. Updated: {updated}. Already there: {skipped}.", **outcome._asdict()))
    return redirect("roster", campaign.pk)


@for_gm
def export(request: HttpRequest, campaign: Campaign, format: str) -> HttpResponse:
    if format not in CONTENT_TYPES:
        raise Http404
    name = f"{slugify(campaign.name, allow_unicode=True) or 'roster'}.{format}"
    return HttpResponse(
        services.export_roster(campaign, format),
        content_type=CONTENT_TYPES[format],
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def paste(request: HttpRequest, token: str) -> HttpResponse:
    """Read a sheet that a player pasted from a forum, and open a proposal filled in from it."""
    player = working_link(token, Role.PLAYER)
    campaign = player.campaign
    form = PasteForm(posted(request))
    if form.is_valid():
        try:
            entry, warnings = services.read_one(campaign, form.cleaned_data["text"])
        except Refusal as refusal:
            refuse(refusal, form)
        else:
            for warning in warnings:
                tell(request, warning, messages.WARNING)
            start = signing.dumps([entry.name, entry.given], salt=f"paste:{player.pk}", compress=True)
            return redirect(reverse("propose_new", args=[token], query={"pasted": start}))
    context = {"campaign": campaign, "link": player, "form": form}
    return render(request, "characters/import_paste.html", context, status=status_of(request))


def pasted_sheet(request: HttpRequest, player: Link) -> tuple[str, dict[str, Any]]:
    """The name and the fields that `paste` read, if the player comes from there."""
    try:
        name, given = signing.loads(request.GET.get("pasted", ""), salt=f"paste:{player.pk}")
    except signing.BadSignature:
        return "", {}
    asks = asked(player.campaign.sheet_shape)
    return name, {key: value for key, value in given.items() if not asks[key].gm_only}

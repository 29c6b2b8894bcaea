"""Downloading and uploading campaign files and fight scripts."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from characters.access import Viewer, for_gm, signed_in
from characters.models import Campaign
from combat import archive
from combat.access import started
from combat.models import Fight
from core.errors import Refusal


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"))


def _upload(request: HttpRequest) -> UploadForm:
    return UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()


def _attachment(content: bytes, content_type: str, name: str, ending: str) -> HttpResponse:
    filename = f"{slugify(name, allow_unicode=True) or 'roundpost'}-{timezone.now():%Y-%m-%d}{ending}"
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


@require_safe
@for_gm
def download_campaign(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return _attachment(archive.export_campaign(campaign), "application/gzip", campaign.name, ".roundpost")


@login_required
def restore_campaign(request: HttpRequest) -> HttpResponse:
    form = _upload(request)
    if form.is_valid():
        try:
            campaign = archive.restore_campaign(signed_in(request), form.cleaned_data["file"].read())
        except Refusal as refusal:
            form.add_error("file", str(refusal))
        else:
            messages.success(request, _("Restored. Give your players their new links."))
            return redirect(campaign)
    return render(request, "files/restore.html", {"form": form}, status=422 if form.errors else 200)


@require_safe
@started
def download_script(request: HttpRequest, viewer: Viewer, fight: Fight) -> HttpResponse:
    return _attachment(archive.export_script(viewer, fight), "application/json", fight.name, ".json")


@for_gm
def upload_script(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = _upload(request)
    if form.is_valid():
        viewer = Viewer.gm(campaign, signed_in(request))
        try:
            return redirect(archive.import_script(viewer, form.cleaned_data["file"].read()))
        except Refusal as refusal:
            form.add_error("file", str(refusal))
    context = {"form": form, "campaign": campaign}
    return render(request, "files/script.html", context, status=422 if form.errors else 200)

"""The page on which any sheet is edited, with its derived figures beside it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from characters.models import Campaign
from core.errors import Refusal, Stale, within
from core.shapes import asked, differences, parse
from rules.engine.sheet import Derives
from web.forms.edits import Edits
from web.forms.shapes import ShapeForm, refuse
from web.views import posted, status_of


def edit_sheet(
    request: HttpRequest,
    campaign: Campaign,
    *,
    template: str,
    form: forms.Form,
    shape: type[Derives],
    start: Mapping[str, Any],
    version: int,
    save: Callable[[Any, int | None], str],
    for_gm: bool = True,
    **context: Any,
) -> HttpResponse:
    """Only what the editor changed is saved, over `start` and the form's initial values as they are now.

    `save` takes the sheet and the `version` of `start`, and returns where to go next. A new sheet's is 0.
    """
    picks = campaign.house.picks()
    sheet = ShapeForm(
        shape,
        posted(request),
        start=start,
        picks=picks,
        for_gm=for_gm,
        fixed=_kept(shape, start, for_gm),
        prefix="sheet",
    )
    about = {name: form[name].initial for name in form.fields}
    now = _together(about, start)
    edits = Edits(now, request.POST.get("seen") if version else None)
    context |= {"campaign": campaign, "form": form, "sheet": sheet}
    context["derived"] = _derived(sheet, start, campaign)
    if "preview" in request.POST:
        return render(request, "characters/editor.html#derived", context)
    refusal = None
    if form.is_valid() and sheet.is_valid():
        entered = _together(form.cleaned_data, sheet.result.dump())
        merged = now | edits.made_in(entered)
        form.cleaned_data = {name: merged.pop(f"form.{name}") for name in about}
        try:
            edits.check(entered)
            with within("sheet"):
                result = parse(shape, merged)
            return redirect(save(result, version or None))
        except Refusal as error:
            refusal = error
            refuse(error, form, sheet=sheet)
        if isinstance(refusal, Stale):
            theirs = (value for name, value in about.items() if f"form.{name}" in edits.clashes)
            context["theirs"] = [value for value in theirs if isinstance(value, str)]
            with suppress(Refusal):  # The two edits may not make a legal sheet together.
                context["differences"] = differences(parse(shape, start), parse(shape, merged))
    return render(
        request,
        template,
        context | {"seen": edits.stamp},
        status=status_of(request, refusal),
    )


def _together(about: Mapping[str, Any], sheet: Mapping[str, Any]) -> dict[str, Any]:
    return {**{f"form.{name}": value for name, value in about.items()}, **sheet}


def _kept(shape: type[Derives], start: Mapping[str, Any], for_gm: bool) -> dict[str, Any]:
    """The values of the fields that this editor's form does not show, which are saved unchanged."""
    asks = asked(shape)
    return {
        key: value for key, value in start.items() if key not in asks or (asks[key].gm_only and not for_gm)
    }


def _derived(sheet: ShapeForm, start: Mapping[str, Any], campaign: Campaign) -> dict[str, Any]:
    if sheet.is_bound and not sheet.is_valid():
        fields = sheet.fields
        return {
            "problems": [
                (fields[name].label if name in fields else "", e[0]) for name, e in sheet.errors.items()
            ]
        }
    try:
        entered: Any = sheet.result if sheet.is_bound else parse(sheet.shape, start)
        entered.check(campaign.house)
    except Refusal as refusal:
        return {"problems": [("", refusal.message)]}
    return {"figures": entered.shown(campaign.house)}

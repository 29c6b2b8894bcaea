"""The buttons with which players end a fight themselves, and the dialog on what their characters keep."""

from typing import get_args

from django import forms
from django.http import Http404, HttpRequest, HttpResponse

from characters.access import Viewer
from combat.access import started
from combat.models import Fight
from combat.services import agreeing, ending
from combat.state.open_round import OpenRound
from combat.state.payloads import Matter
from combat.views.replies import combatant_or_404, dialog, one_click, seen
from core.messages import Message
from core.messages import gettext_lazy as _
from web.views import posted


@one_click
def give_up(request: HttpRequest, viewer: Viewer, fight: Fight) -> None:
    agreeing.give_up(
        viewer, fight, combatant_or_404(OpenRound(fight), viewer, request.POST.get("who", "")).id
    )


@one_click
def claim(request: HttpRequest, viewer: Viewer, fight: Fight) -> None:
    agreeing.claim(viewer, fight, request.POST.get("who", ""))


@one_click
def agree(request: HttpRequest, viewer: Viewer, fight: Fight) -> None:
    to = next((each for each in get_args(Matter) if each == request.POST.get("to")), None)
    if to is None:
        raise Http404
    agreeing.agree(viewer, fight, to, "no" not in request.POST, seen(request))


@started
def keep(request: HttpRequest, viewer: Viewer, fight: Fight) -> HttpResponse:
    chosen = request.POST.getlist("keep")

    def save() -> Message:
        ending.keep_later(viewer, fight, chosen)
        return _("Saved.")

    return dialog(
        request,
        viewer,
        fight,
        form=forms.Form(posted(request)),
        save=save,
        template="combat/end.html",
        title=_("Wounds that stay"),
        intro=_(
            "Only a GM can take them off again. "
            "If they put your character out of this fight, they keep them out of the next one too."
        ),
        losses=ending.left_to_keep(viewer, OpenRound(fight)),
        keep=chosen,
    )

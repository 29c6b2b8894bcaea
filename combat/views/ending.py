"""The dialogs for undoing and for ending a fight. Each shows what it will do before it does it."""

from django import forms
from django.http import HttpRequest, HttpResponse

from characters.access import Viewer
from combat.access import started
from combat.forms.fights import NarrationForm
from combat.models import Fight
from combat.services import ending, undoing
from combat.state import history
from combat.state.open_round import OpenRound
from combat.state.payloads import DRAFT
from combat.views.replies import dialog, seen
from core.messages import Message
from core.messages import gettext_lazy as _
from web.translation import lazy_text
from web.views import posted

UNDO_SHOWN = 40


class UndoForm(forms.Form):
    back_to = forms.IntegerField(min_value=1, max_value=2**62, widget=forms.HiddenInput)
    reason = forms.CharField(
        label=lazy_text(_("Reason, for the moderators' record")), required=False, max_length=300
    )


@started
def undo(request: HttpRequest, viewer: Viewer, fight: Fight) -> HttpResponse:
    entries = list(undoing.undoable(fight)[:UNDO_SHOWN])
    form = UndoForm(posted(request))

    def save() -> Message:
        newest = seen(request) or ""
        shown = int(newest) if newest.isdecimal() and len(newest) < 19 else None
        undoing.undo(viewer, fight, form.cleaned_data["back_to"], shown, form.cleaned_data["reason"])
        return _("Undone.")

    return dialog(
        request,
        viewer,
        fight,
        form=form,
        save=save,
        revision=str(entries[0].pk) if entries else "",
        template="combat/undo.html",
        title=_("Undo"),
        button=_("Undo"),
        entries=[
            (entry, history.describe(fight, entry))
            for place, entry in enumerate(entries)
            if not undoing.is_half_a_post(entries[place:])
        ],
    )


@started
def end(request: HttpRequest, viewer: Viewer, fight: Fight) -> HttpResponse:
    open_round, form = OpenRound(fight), NarrationForm(posted(request), initial={"narration": fight.closing})
    losses = ending.keepable(open_round)
    keep = request.POST.getlist("keep") if form.is_bound else [each.key for each in losses if each.suggested]
    return dialog(
        request,
        viewer,
        fight,
        form=form,
        save=lambda: ending.end(viewer, fight, keep, form.cleaned_data["narration"], seen(request)),
        revision=open_round.revision(DRAFT),
        template="combat/end.html",
        title=_("End the fight"),
        button=_("End the fight"),
        losses=losses,
        keep=keep,
        unpublished=open_round.locked or open_round.declarations,
    )

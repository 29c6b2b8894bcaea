"""A player's sitting in a fight that goes post by post: answering, reading what happened, and acting."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from characters.access import Viewer
from combat.access import started
from combat.forms.answers import AnswersForm
from combat.models import Fight
from combat.state.open_round import OpenRound
from combat.views.replies import combatant_or_404


@started
@require_POST
def weigh(request: HttpRequest, viewer: Viewer, fight: Fight, key: str) -> HttpResponse:
    """The answers' costs and odds, after the choices so far. Nothing is stored."""
    open_round = _by_posts(fight)
    form = AnswersForm(viewer, open_round, combatant_or_404(open_round, viewer, key).id, request.POST)
    return render(request, "combat/answers.html#blows", {"form": form})


def _by_posts(fight: Fight) -> OpenRound:
    if not fight.by_posts:
        raise Http404
    return OpenRound(fight)

"""The GM's tracker, the spectators' page, and the streams that keep them live."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from characters.access import Viewer
from combat.access import fight_url, in_fight, player_of, started
from combat.models import Fight
from combat.state.open_round import OpenRound
from combat.tracker import feeds, fragments
from combat.views import setup
from combat.views.replies import combatant_or_404
from web import live


@in_fight
def fight(request: HttpRequest, viewer: Viewer, fight: Fight) -> HttpResponse:
    if fight.status == Fight.Status.SETUP:
        return setup.page(request, fight)
    return render(request, "combat/tracker.html", live_page(viewer, fight))


@started
def watch(request: HttpRequest, viewer: Viewer, fight: Fight) -> HttpResponse:
    return render(request, "combat/watch.html", live_page(viewer, fight))


@started
def as_players(request: HttpRequest, viewer: Viewer, fight: Fight) -> HttpResponse:
    context = {
        "fight": fight,
        "live": fragments.live(None, fight),
        "stream": reverse("public_stream", args=[fight.pk]),
    }
    return render(request, "combat/watch.html", context)


@started
def players_page(request: HttpRequest, viewer: Viewer, fight: Fight, key: str) -> HttpResponse:
    """The fight as this combatant's player has it. The tracker is shared and cached, so it holds no link."""
    player = player_of(fight, combatant_or_404(OpenRound(fight), viewer, key))
    return (
        redirect(fight_url(Viewer.of(player), fight, "fight"))
        if player
        else redirect("links", fight.campaign_id)
    )


@started
def stream(request: HttpRequest, viewer: Viewer, fight: Fight, public: bool = False) -> HttpResponse:
    return live.stream(
        feeds.feed_for(None if public else viewer, fight), feeds.grant_for(request, viewer, fight)
    )


def live_page(viewer: Viewer, fight: Fight) -> dict[str, object]:
    return {
        "campaign": viewer.campaign,
        "link": viewer.link,
        "fight": fight,
        "live": fragments.live(viewer, fight),
        "stream": fight_url(viewer, fight, "stream"),
    }

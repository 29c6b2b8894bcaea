"""The live part of each page. A stream and the reply to a click send the same HTML."""

from threading import Lock
from typing import cast
from weakref import WeakValueDictionary

from django.core.cache import caches
from django.template.loader import render_to_string
from django.urls import reverse

from characters.access import Viewer
from characters.models import Role
from combat.models import Fight
from combat.state.open_round import OpenRound, audience_of
from combat.tracker import for_gms, for_players, parts
from core.messages import current_language

_drawing: WeakValueDictionary[str, Lock] = WeakValueDictionary()


def live(viewer: Viewer | None, fight: Fight) -> str:
    """The HTML of a page's live part; with no viewer, the public's. It has no CSRF token, so it is shared."""
    if not (viewer and viewer.is_gm):
        return _draw(viewer, fight)
    # A click's reply and the GM's stream ask at the same moment, and share one drawing.
    key = f"tracker:{fight.address}:{fight.version}:{current_language()}"
    with _drawing.setdefault(key, Lock()):
        return cast(str, caches["trackers"].get_or_set(key, lambda: _draw(viewer, fight)))


def _draw(viewer: Viewer | None, fight: Fight) -> str:
    open_round = OpenRound(fight)
    context = {
        "fight": fight,
        "open_round": open_round,
        "rules_url": reverse("record_rules", args=[fight.address]),
    }
    # Django is slow to give up on a name that a template's context lacks.
    context |= {"row": None, "own_ids": (), "commands": False, "post": None, "last": None}
    if viewer and viewer.is_gm:
        return render_to_string("combat/tracker_live.html", context | for_gms.context(open_round))
    audience = audience_of(viewer, fight)
    scene = open_round.scene(audience)
    context["scene"] = scene
    if viewer and viewer.role == Role.PLAYER:
        context |= for_players.context(viewer, open_round, scene)
    elif fight.by_posts:
        context["recent"] = parts.recent(open_round, audience)
    if not fight.by_posts:
        context["last"] = open_round.last_scene(audience)
    return render_to_string("combat/public_live.html", context)

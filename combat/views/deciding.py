"""The page on which a GM or a moderator decides a dispute, and the list that leads to it."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from characters.access import Viewer
from combat.access import fight_url, fights_of, started
from combat.forms.deciding import DecisionForm
from combat.models import Fight
from combat.record import disputes
from combat.services import disputing, posting
from combat.state.open_round import OpenRound, audience_of
from core.errors import Refusal, Stale
from core.messages import gettext_lazy as _
from web.forms.shapes import refuse
from web.listing import if_readable
from web.views import posted, status_of, tell

SETTLED = _("This blow is not in dispute now. It may have been settled meanwhile.")


def open_disputes(viewer: Viewer) -> list[tuple[disputes.Case, str]]:
    """Those of the whole campaign, oldest fight first, each with the address of its page."""
    fights = fights_of(viewer).filter(status=Fight.Status.RUNNING, setup__options__pace="posts").reverse()
    return [
        (case, fight_url(viewer, fight, "decide", case.who, case.place))
        for fight in fights
        for case in if_readable(fight, partial(disputes.open_in, fight, audience_of(viewer, fight))) or ()
    ]


@started
def decide(request: HttpRequest, viewer: Viewer, fight: Fight, key: str, blow: int) -> HttpResponse:
    open_round, back = OpenRound(fight), (viewer.link or fight).get_absolute_url()
    cases = disputes.cases(open_round, audience_of(viewer, fight))
    case = next((each for each in cases if (each.who, each.place) == (key, blow)), None)
    context: dict[str, object] = {
        "base": "campaign_base.html" if viewer.is_gm else "guest_base.html",
        "campaign": fight.campaign,
        "link": viewer.link,
        "fight": fight,
        "back": back,
    }
    if case is None:
        context |= {"settled": SETTLED, "reason": request.POST.get("reason")}
        return render(request, "record/decide.html", context, status=409 if request.method == "POST" else 200)

    form, refusal = DecisionForm(case, posted(request)), None
    seen = request.POST.get("seen") or None
    if form.is_valid():
        try:
            disputing.decide(viewer, fight, key, blow, form.terms, seen)
            tell(request, _("The dispute is decided."))
            return redirect(back)
        except Refusal as error:
            refusal = error
            refuse(error, form)
    if seen is None or isinstance(refusal, Stale):
        seen = posting.revision(open_round, viewer, key)
    context |= {
        "case": case,
        "form": form,
        "seen": seen,
        "posts": disputes.posts_in_question(open_round, case),
        "declared_url": fight_url(viewer, fight, "declared"),
    }
    return render(request, "record/decide.html", context, status=status_of(request, refusal))

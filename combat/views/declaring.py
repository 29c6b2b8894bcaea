"""Declaring: in the GM's dialog, on a player's page, and in one click for a group."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from characters.access import Viewer
from combat import forums
from combat.access import fight_url, started
from combat.forms.declaring import DeclarationForm
from combat.models import Fight
from combat.record import recaps
from combat.services import declaring
from combat.state.open_round import OpenRound, audience_of
from combat.state.payloads import ORDER, declaration_subject
from combat.views.replies import combatant_or_404, dialog, done, is_htmx, one_click, seen, show_dialog
from core.errors import Refusal, Stale
from core.messages import Message
from core.messages import gettext_lazy as _
from rules.engine.audience import GM, known_state
from rules.engine.state import Combatant
from web.views import posted, status_of


@started
def declare(request: HttpRequest, viewer: Viewer, fight: Fight, key: str) -> HttpResponse:
    open_round = OpenRound(fight)
    combatant, audience = combatant_or_404(open_round, viewer, key), audience_of(viewer, fight)
    if request.method != "POST":
        return _editor(request, viewer, open_round, combatant)
    form, refusal = DeclarationForm(open_round, audience, combatant, request.POST), None
    if "redraw" in request.POST:  # The fight has changed under an editor that is half filled in.
        form.forgive()
    elif declaration := form.read():
        try:
            also = _posted_ids(request, "also", open_round, viewer)
            declaring.declare(viewer, fight, declaration, seen(request), also)
        except Refusal as error:
            refusal = error
            form.refuse(error)
        else:
            if viewer.is_gm or not is_htmx(request):
                return done(request, viewer, fight)
            return _editor(request, viewer, OpenRound(fight), combatant)
    return _editor(request, viewer, open_round, combatant, form, refusal)


def _posted_ids(request: HttpRequest, name: str, open_round: OpenRound, viewer: Viewer) -> list[str]:
    """The combatants in a posted field. An old page may list one whose joining has since been undone."""
    known = known_state(audience_of(viewer, open_round.fight), open_round.state).combatants
    ids = [who for who in request.POST.getlist(name) if who]
    if not all(who in known for who in ids):
        raise Stale(_("Someone whom you chose is no longer in the fight. Check this and send it again."))
    return ids


def _editor(
    request: HttpRequest,
    viewer: Viewer,
    open_round: OpenRound,
    combatant: Combatant,
    refused: DeclarationForm | None = None,
    refusal: Refusal | None = None,
) -> HttpResponse:
    fight, who, ruleset = open_round.fight, combatant.id, open_round.ruleset
    audience = audience_of(viewer, fight)
    cards = open_round.scene(audience).cards
    card = next(card for card in cards if card.id == who)
    again = None if card.declared else declaring.last_again(open_round, audience, who)
    start = again if "again" in request.GET else card.declaration
    revision = open_round.revision(declaration_subject(who))
    context: dict[str, Any] = {
        "card": card,
        "form": refused
        or DeclarationForm(open_round, audience, combatant, start=start.dump() if start else None),
        "edited": refused or "again" in request.GET,
        "can_repeat": again and again.actions and "again" not in request.GET,
        "offers": list(enumerate(ruleset.offers(open_round.state, who))),
        "seen": (seen(request) or revision) if refused and not isinstance(refusal, Stale) else revision,
        "urls": {
            page: fight_url(viewer, fight, page, card.id)
            for page in ("declare", "new_action", "preview", "withdraw")
        },
        "target": "#dialog" if viewer.is_gm else f"#editor-{card.id}",
    }
    failed = refused and "redraw" not in request.POST
    status = status_of(request, refusal) if failed else 200
    if viewer.is_gm:
        alike = [
            each for each in cards if each.npc and card.npc and each.side == card.side and each.standing.acts
        ]
        context |= {
            "group": [each for each in alike if each is not card],
            "also": request.POST.getlist("also"),
        }
        return show_dialog(request, fight, "combat/declare_dialog.html", status, title=card.name, **context)
    context["open"] = open_round.open_to(who) and card.standing.acts
    block = None
    if card.declared and not failed:
        block = recaps.declaration(open_round, card)
    elif not context["edited"] and open_round.was_set_off_by(who):
        block = recaps.last_declaration(open_round, audience, who)
        context["completed"] = open_round.number - 1
    if block:
        context["to_paste"] = "\n".join(
            forums.write(block, viewer.campaign.post_format, viewer.campaign.language)
        )
    return render(request, "combat/declare_player.html", context, status=status)


@started
def new_action(request: HttpRequest, viewer: Viewer, fight: Fight, key: str) -> HttpResponse:
    open_round = OpenRound(fight)
    combatant = combatant_or_404(open_round, viewer, key)
    offers = {
        str(index): offer
        for index, offer in enumerate(open_round.ruleset.offers(open_round.state, combatant.id))
    }
    if request.GET.get("offer") not in offers:
        raise Http404
    form = DeclarationForm(open_round, audience_of(viewer, fight), combatant)
    return render(
        request,
        "combat/declaration.html#action",
        {"action": form.offered(offers[request.GET["offer"]].action)},
    )


@started
@require_POST
def preview(request: HttpRequest, viewer: Viewer, fight: Fight, key: str) -> HttpResponse:
    """What the plan on the form would cost, and its odds. Nothing is stored."""
    open_round, audience = OpenRound(fight), audience_of(viewer, fight)
    form = DeclarationForm(open_round, audience, combatant_or_404(open_round, viewer, key), request.POST)
    context: dict[str, Any] = {"form": form, "beside": [(action.prefix, []) for action in form.actions]}
    if declaration := form.read():
        try:
            also = _posted_ids(request, "also", open_round, viewer)
            lines, context["outlook"] = declaring.preview(viewer, open_round, declaration, also)
            for (_prefix, own), action in zip(context["beside"], declaration.actions, strict=True):
                own += [line for line in lines if line.event.action == action.id]
        except Refusal as refusal:
            form.refuse(refusal)
    return render(request, "combat/outlook.html", context)


@one_click
def withdraw(request: HttpRequest, viewer: Viewer, fight: Fight, key: str) -> None:
    declaring.withdraw(viewer, fight, combatant_or_404(OpenRound(fight), viewer, key).id, seen(request))


@one_click
def orders(request: HttpRequest, viewer: Viewer, fight: Fight) -> Message | None:
    """An attack on `target` for everyone in `who`; with no target, the same as last round."""
    open_round = OpenRound(fight)
    group, targets = (_posted_ids(request, name, open_round, viewer) for name in ("who", "target"))
    if targets:
        declaring.attack(viewer, fight, group, targets[0], seen(request))
    elif left_out := declaring.repeat(viewer, fight, group, seen(request)):
        return _("These need new orders: {names}.", names=", ".join(left_out))
    return None


@started
def reorder(request: HttpRequest, viewer: Viewer, fight: Fight) -> HttpResponse:
    open_round = OpenRound(fight)
    cards = {card.id: card for card in open_round.scene(GM).cards if card.declared}
    first = request.POST.getlist("who")

    def save() -> None:
        declaring.reorder(viewer, fight, _posted_ids(request, "who", open_round, viewer), seen(request))

    return dialog(
        request,
        viewer,
        fight,
        form=forms.Form(posted(request)),
        save=save,
        revision=open_round.revision(ORDER),
        template="combat/reorder.html",
        title=_("Order of posts"),
        cards=[
            cards[who] for who in dict.fromkeys([*first, *open_round.agenda.declarations]) if who in cards
        ],
    )

"""Declaring: in the GM's dialog, on a player's page, and in one click for a group."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from characters.access import Viewer
from characters.forms.shapes import posted, status_of
from combat import posts
from combat.access import fight_url, started
from combat.forms.declaring import DeclarationForm
from combat.models import Fight
from combat.rules.audience import GM
from combat.rules.state import Combatant
from combat.services import declaring
from combat.table import Table, audience_of
from combat.views.replies import combatant_or_404, dialog, done, is_htmx, one_click, seen, show_dialog
from core.errors import Refusal, Stale


@started
def declare(request: HttpRequest, viewer: Viewer, fight: Fight, key: str) -> HttpResponse:
    table = Table(fight)
    combatant, audience = combatant_or_404(table, viewer, key), audience_of(viewer, fight)
    if request.method != "POST":
        return _editor(request, viewer, table, combatant)
    form, refusal = DeclarationForm(table, audience, combatant, request.POST), None
    if declaration := form.read():
        try:
            declaring.declare(viewer, fight, declaration, seen(request), request.POST.getlist("also"))
        except Refusal as error:
            refusal = error
            form.refuse(error)
        else:
            if viewer.is_gm or not is_htmx(request):
                return done(request, viewer, fight)
            return _editor(request, viewer, Table(fight), combatant)
    return _editor(request, viewer, table, combatant, form, refusal)


def _editor(
    request: HttpRequest,
    viewer: Viewer,
    table: Table,
    combatant: Combatant,
    refused: DeclarationForm | None = None,
    refusal: Refusal | None = None,
) -> HttpResponse:
    fight, name, ruleset = table.fight, combatant.name, table.ruleset
    audience = audience_of(viewer, fight)
    cards = table.scene(audience).cards
    card = next(card for card in cards if card.name == name)
    again = None if card.declared else declaring.last_again(table, audience, name)
    start = again if "again" in request.GET else card.declaration
    revision = table.revision(declaring.subject(name))
    context: dict[str, Any] = {
        "card": card,
        "form": refused or DeclarationForm(table, audience, combatant, start=start.dump() if start else None),
        "edited": refused or "again" in request.GET,
        "can_repeat": again and again.actions and "again" not in request.GET,
        "offers": list(enumerate(ruleset.offers(table.state, name))),
        "seen": (seen(request) or revision) if refused and not isinstance(refusal, Stale) else revision,
        "urls": {
            page: fight_url(viewer, fight, page, card.id)
            for page in ("declare", "new_action", "preview", "withdraw")
        },
        "target": "#dialog" if viewer.is_gm else f"#editor-{card.id}",
    }
    status = status_of(request, refusal) if refused else 200
    if viewer.is_gm:
        alike = [
            each for each in cards if each.npc and card.npc and each.side == card.side and each.standing.acts
        ]
        context |= {
            "group": [each for each in alike if each is not card],
            "also": request.POST.getlist("also"),
        }
        return show_dialog(request, fight, "combat/declare_dialog.html", status, title=name, **context)
    if card.declared and not refused:
        block = posts.declaration_post(name, table.number, card.plan)
        context["to_paste"] = "\n".join(
            posts.write(block, viewer.campaign.post_format, viewer.campaign.language)
        )
    return render(request, "combat/declare_player.html", context, status=status)


@started
def new_action(request: HttpRequest, viewer: Viewer, fight: Fight, key: str) -> HttpResponse:
    table = Table(fight)
    combatant = combatant_or_404(table, viewer, key)
    offers = {
        str(index): offer for index, offer in enumerate(table.ruleset.offers(table.state, combatant.name))
    }
    if request.GET.get("offer") not in offers:
        raise Http404
    form = DeclarationForm(table, audience_of(viewer, fight), combatant)
    return render(
        request,
        "combat/declaration.html#action",
        {"action": form.offered(offers[request.GET["offer"]].action)},
    )


@started
@require_POST
def preview(request: HttpRequest, viewer: Viewer, fight: Fight, key: str) -> HttpResponse:
    """What the plan on the form would cost, and its odds. Nothing is stored."""
    table, audience = Table(fight), audience_of(viewer, fight)
    form = DeclarationForm(table, audience, combatant_or_404(table, viewer, key), request.POST)
    context: dict[str, Any] = {"form": form, "beside": [(action.prefix, []) for action in form.actions]}
    if declaration := form.read():
        try:
            lines, context["outlook"] = table.rehearse(audience, declaration)
            for (_prefix, own), action in zip(context["beside"], declaration.actions, strict=True):
                own += [line for line in lines if line.event.action == action.id]
        except Refusal as refusal:
            form.refuse(refusal)
    return render(request, "combat/outlook.html", context)


@one_click
def withdraw(request: HttpRequest, viewer: Viewer, fight: Fight, key: str) -> None:
    declaring.withdraw(viewer, fight, combatant_or_404(Table(fight), viewer, key).name, seen(request))


@one_click
def orders(request: HttpRequest, viewer: Viewer, fight: Fight) -> str | None:
    """An attack on `target` for everyone in `who`; with no target, the same as last round."""
    names, target = request.POST.getlist("who"), request.POST.get("target")
    if target:
        declaring.attack(viewer, fight, names, target, seen(request))
    elif left_out := declaring.repeat(viewer, fight, names, seen(request)):
        return _("These need new orders: %(names)s.") % {"names": ", ".join(left_out)}
    return None


@started
def reorder(request: HttpRequest, viewer: Viewer, fight: Fight) -> HttpResponse:
    table = Table(fight)
    cards = {card.name: card for card in table.scene(GM).cards if card.declared}
    names = request.POST.getlist("name")
    return dialog(
        request,
        viewer,
        fight,
        form=forms.Form(posted(request)),
        save=lambda: declaring.reorder(viewer, fight, names, seen(request)),
        revision=table.revision("order"),
        template="combat/reorder.html",
        title=_("Order of posts"),
        cards=[cards[name] for name in dict.fromkeys([*names, *table.plan.declarations]) if name in cards],
    )

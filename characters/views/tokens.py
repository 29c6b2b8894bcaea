"""Where GMs, players and moderators make and revoke their API tokens."""

from contextlib import suppress

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.models import User
from characters.access import signed_in, working_link
from characters.forms.people import NamedForm
from characters.models import Link
from characters.services import tokens
from core.errors import Refusal
from web.forms.shapes import refuse
from web.views import status_of


@never_cache
@login_required
def account_tokens(request: HttpRequest) -> HttpResponse:
    return _manage(request, signed_in(request), {"base": "base.html"})


@never_cache
def link_tokens(request: HttpRequest, token: str, role: str) -> HttpResponse:
    link = working_link(token, role)
    return _manage(request, link, {"base": "guest_base.html", "link": link})


def _manage(request: HttpRequest, holder: User | Link, context: dict[str, object]) -> HttpResponse:
    if "revoke" in request.POST:
        with suppress(ValueError):
            tokens.revoke(holder, int(request.POST["revoke"]))
        return redirect(request.path)
    form, text = NamedForm(request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        try:
            text, form = tokens.issue(holder, form.cleaned_data["name"]), NamedForm()
        except Refusal as refusal:
            refuse(refusal, form)
    context |= {"form": form, "tokens": tokens.held_by(holder), "text": text}
    # No redirect after making one: the text would have to wait in the session or in a cookie.
    return render(request, "api/tokens.html", context, status=200 if text else status_of(request))

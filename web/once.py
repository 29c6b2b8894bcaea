"""A form that is sent twice acts once."""

import hashlib
from functools import wraps
from typing import Any

from django.contrib.auth import get_user_model
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect

from web.views import View


def once(view: View) -> View:
    """For a signed-in user's form that makes or uses up something. A repeat goes where the first one went.

    Each showing of a form masks the CSRF token afresh, so only a true repeat has the same contents.
    """

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        sent, session = request.POST, request.session
        if "csrfmiddlewaretoken" not in sent or "preview" in sent or not request.user.is_authenticated:
            return view(request, **kwargs)
        key = hashlib.sha256(f"{request.path}?{sent.urlencode()}".encode()).hexdigest()
        with transaction.atomic():
            # The second click of two waits here, and then reads what the first one stored.
            get_user_model()._default_manager.select_for_update(no_key=True).filter(
                pk=request.user.pk
            ).first()
            last, address = type(session)(session.session_key).get("last_form", ("", ""))
            if last == key:
                return HttpResponseRedirect(address)
            response = view(request, **kwargs)
            if isinstance(response, HttpResponseRedirect):
                session["last_form"] = (key, response.url)
                session.save()
            return response

    return guarded

"""The server's part in losing nothing that was typed. The browser's is `static/js/drafts.js`."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]

FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
STAMPS = re.compile(r"[0-9.]{1,500}")


def _asks_to_sign_in(request: HttpRequest, response: HttpResponse) -> bool:
    return response.status_code == 302 and (
        response["Location"] == redirect_to_login(request.get_full_path())["Location"]
    )


def explain_lapsed_sessions(get_response: Handler) -> Handler:
    """A page's own request gets 401, not the sign-in page. A form returns to its page after signing in."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if _asks_to_sign_in(request, response):
            if "HX-Request" in request.headers or request.headers.get("Accept") == "text/event-stream":
                return HttpResponse(status=401)
            if request.method == "POST" and (page := _referring_page(request)):
                return redirect_to_login(page)
        return response

    return middleware


def _referring_page(request: HttpRequest) -> str:
    site = f"{request.scheme}://{request.get_host()}"
    referrer = request.headers.get("Referer", "")
    return urlsplit(referrer).path if referrer.startswith(f"{site}/") else ""


def acknowledge_drafts(get_response: Handler) -> Handler:
    """Tell the next page which of the browser's drafts a form has saved, so that it can forget them."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        whole_page = request.content_type in FORMS and "HX-Request" not in request.headers
        if whole_page and response.status_code < 400 and not _asks_to_sign_in(request, response):
            stamps = request.POST.get("drafts", "")
            if STAMPS.fullmatch(stamps):
                response.set_cookie("saved", stamps, max_age=60, samesite="Lax", secure=request.is_secure())
        return response

    return middleware

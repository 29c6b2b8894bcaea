from collections.abc import Callable
from urllib.parse import unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from core.formats import OtherFormat

Handler = Callable[[HttpRequest], HttpResponse]


def keep_private(get_response: Handler) -> Handler:
    """Tell search engines and shared caches not to keep any page, since pages' addresses are private."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("X-Robots-Tag", "noindex, nofollow")
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware


class ExplainOtherFormats(MiddlewareMixin):
    """Data that another release has stored gets a page that says so, not a server error."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OtherFormat):
            return None
        return HttpResponse(render_to_string("other_format.html", {"advice": error.message}), status=503)


def readers_time_zone(get_response: Handler) -> Handler:
    """Show and read times in the zone that the browser names in its `tz` cookie."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            zone = ZoneInfo(unquote(request.COOKIES["tz"]))
        except (KeyError, OSError, ValueError, ZoneInfoNotFoundError):
            zone = None
        with timezone.override(zone):
            return get_response(request)

    return middleware

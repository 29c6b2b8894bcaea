"""Small helpers for views that show a form or a message."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, QueryDict

from core.errors import Refusal, Stale

View = Callable[..., HttpResponseBase]


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def status_of(request: HttpRequest, refusal: Refusal | None = None) -> int:
    """The HTTP status for a page that shows a form: 200 for a GET, and an error for a refused POST."""
    return 409 if isinstance(refusal, Stale) else 422 if request.method == "POST" else 200


def tell(request: HttpRequest, message: object, level: int = messages.SUCCESS) -> None:
    """Show a message at the top of the next page."""
    messages.add_message(request, level, str(message))

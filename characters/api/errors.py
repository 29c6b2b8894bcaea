"""The one shape of every error under /api/."""

import logging
from typing import Annotated, Any, Literal, NotRequired

from django.core.exceptions import BadRequest, PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from typing_extensions import TypedDict

from characters.api.shapes import doc
from core.errors import Busy, Refusal, Stale
from core.messages import gettext_lazy as _

logger = logging.getLogger(__name__)

Code = Literal[
    "malformed",
    "unauthenticated",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "stale",
    "too_large",
    "refused",
    "throttled",
    "server_error",
]
CODES: dict[int, Code] = {
    400: "malformed",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "stale",
    413: "too_large",
    422: "refused",
    429: "throttled",
    500: "server_error",
}


class Problem(TypedDict):
    where: Annotated[str, doc("Its place in the request, such as `actions[0].target`. It may be empty.")]
    message: str


class Error(TypedDict):
    """Nothing has changed."""

    code: Code
    message: Annotated[str, doc("For people, in the language of `Accept-Language`.")]
    problems: list[Problem]
    current: NotRequired[Annotated[Any, doc("With `stale`: the thing as it now stands.")]]


class Malformed(Refusal):
    """The request cannot be read at all."""


class TooLarge(Refusal):
    """The body is over its operation's limit."""


_REFUSALS: dict[type[Refusal], int] = {Malformed: 400, Stale: 409, TooLarge: 413, Busy: 429, Refusal: 422}


def explain(error: Exception) -> tuple[int, Error]:
    """The status and body for whatever a handler raised."""
    if isinstance(error, Refusal):
        status = next(status for kind, status in _REFUSALS.items() if isinstance(error, kind))
        problems = [Problem(where=each.path, message=str(each.message)) for each in error.problems]
        return status, Error(code=CODES[status], message=str(error), problems=problems)
    if isinstance(error, Http404):
        return plain(404)
    if isinstance(error, PermissionDenied):
        return plain(403)
    if isinstance(error, BadRequest | SuspiciousOperation):
        return plain(400)
    logger.error("An API request failed", exc_info=error)
    return plain(500)


def plain(status: int) -> tuple[int, Error]:
    message = {
        400: _("The request cannot be read."),
        401: _("Send a working token in the header Authorization: Bearer TOKEN."),
        403: _("Your role does not allow this."),
        404: _("There is nothing here, or it is not yours to see."),
        405: _("This address does not take that method."),
        429: _("Too many requests. Wait a little and try again."),
        500: _("The server failed. Its log says why."),
    }[status]
    return status, Error(code=CODES[status], message=str(message), problems=[])


@csrf_exempt
def unknown_path(request: HttpRequest) -> JsonResponse:
    status, error = plain(404)
    if not request.path.endswith("/"):
        error["message"] = str(_("Every address of the API ends with a slash."))
    return JsonResponse(error, status=status)

"""The REST framework view behind every route: who is calling, what they sent, and the reply."""

import codecs
import math
import re
from contextlib import suppress
from inspect import signature
from time import time
from typing import Any, get_origin

from django.conf import settings
from django.core.cache import cache as counters
from django.core.exceptions import PermissionDenied
from django.core.serializers.json import DjangoJSONEncoder
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.utils.http import content_disposition_header
from pydantic_core import from_json
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

from characters.api import errors, idempotency, tokens
from characters.api.models import Token
from characters.api.operations import Call, Download, Finder, Operation
from core.errors import Stale
from core.messages import gettext_lazy as _
from core.shapes import Shape, parse


class BearerAuthentication(BaseAuthentication):
    """Sessions are never read here, which is why the API needs no CSRF token."""

    def authenticate(self, request: Request) -> tuple[Any, Token]:
        scheme, _space, text = request.headers.get("Authorization", "").partition(" ")
        token = tokens.recognise(text.strip()) if scheme.lower() == "bearer" else None
        if token is None:
            raise exceptions.NotAuthenticated
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HolderThrottle(BaseThrottle):
    """Counts by the minute for each account or link, so more tokens buy no more requests."""

    def allow_request(self, request: Request, view: APIView) -> bool:
        token: Any = request.auth
        key = f"api/{token.user_id}/{token.link_id}/{time() // 60}"
        counters.add(key, 0, timeout=120)
        return not settings.API_RATE or counters.incr(key) <= settings.API_RATE

    def wait(self) -> float:
        return 60 - time() % 60


class Renderer(JSONRenderer):
    encoder_class = DjangoJSONEncoder


class AlwaysJSON(BaseContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Endpoint(APIView):
    authentication_classes = [BearerAuthentication]
    permission_classes = []
    throttle_classes = [HolderThrottle]
    renderer_classes = [Renderer]
    content_negotiation_class = AlwaysJSON

    operations: dict[str, Operation] = {}  # by method, in lower case
    find: Finder | None = None

    @property
    def allowed_methods(self) -> list[str]:
        return [method.upper() for method in self.operations]

    def get(self, request: Request, **path: Any) -> HttpResponseBase:
        method = str(request.method).lower().replace("head", "get")
        if method not in self.operations:
            raise exceptions.MethodNotAllowed(method)
        assert isinstance(request.auth, Token)
        operation, call = self.operations[method], Call(request._request, request.auth)
        self._called = call, operation, dict(path)
        content = _content(call.request, operation.limit) if "body" in operation.types else b""

        def act() -> Any:
            found = [self.find(call, path.pop("id"))] if self.find else []
            if call.role not in operation.roles:
                raise PermissionDenied
            return operation.handler(call, *found, **path, **_arguments(call, operation, content))

        headers = {}
        if method != "get" and not operation.reads_only and idempotency.HEADER in request.headers:
            reply, replayed = idempotency.once(call, content, act, operation.secrets)
            headers["Idempotent-Replayed"] = str(replayed).lower()
        else:
            reply = act()
        if isinstance(reply, Download):
            headers["Content-Disposition"] = str(content_disposition_header(True, reply.name))
            return HttpResponse(reply.content, reply.content_type, headers=headers)
        return Response(reply, operation.status, headers=headers)

    post = put = patch = delete = options = get  # type: ignore[assignment]

    def handle_exception(self, exc: Exception) -> Response:
        headers = {}
        if isinstance(exc, exceptions.APIException):
            status, error = errors.plain(exc.status_code)
        else:
            status, error = errors.explain(exc)
        if status == 401:
            headers["WWW-Authenticate"] = "Bearer"
        elif status == 429:
            headers["Retry-After"] = str(math.ceil(getattr(exc, "wait", 5)))
        elif isinstance(exc, Stale):
            call, operation, path = self._called
            if operation.current and self.find:
                wanted = {
                    name: path[name] for name in signature(operation.current).parameters if name in path
                }
                with suppress(Http404, Stale):
                    error["current"] = operation.current(call, self.find(call, path["id"]), **wanted)
        return Response(error, status, headers=headers)


def _content(request: HttpRequest, limit: int) -> bytes:
    content = request.read(limit + 1)
    if len(content) > limit:
        raise errors.TooLarge(_("This request can hold at most {limit} MB.", limit=limit // 10**6))
    return content


def _arguments(call: Call, operation: Operation, content: bytes) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    if shape := operation.types.get("query"):
        arguments["query"] = parse(shape, _query(shape, call.request.GET))
    elif call.request.GET:
        parse(Shape, call.request.GET.dict())  # A `seen` that nothing checks must not pass in silence.
    if kind := operation.types.get("body"):
        arguments["body"] = content if kind is bytes else _body(kind, _json(content))
    return arguments


def _query(shape: type[Shape], query: QueryDict) -> dict[str, Any]:
    lists = {name for name, field in shape.model_fields.items() if get_origin(field.annotation) is list}
    return {name: values if name in lists else values[-1] for name, values in query.lists()}


def _json(content: bytes) -> object:
    """Unlike the standard library's, this parser bounds nesting and refuses half a surrogate pair."""
    try:
        return from_json(content.removeprefix(codecs.BOM_UTF8) or b"{}", allow_inf_nan=False)
    except ValueError as error:
        place = re.search(r"line (\d+) column (\d+)", str(error))
        if place is None or "recursion" in str(error):
            raise errors.Malformed(_("This is not JSON in UTF-8, or it is nested too deeply.")) from None
        why = _("This is not JSON: see line {line}, column {column}.", line=place[1], column=place[2])
        raise errors.Malformed(why) from None


def _body(kind: Any, data: object) -> object:
    """A body that is no shape depends on the ruleset, and its handler reads it."""
    return parse(kind, data) if isinstance(kind, type) and issubclass(kind, Shape) else data

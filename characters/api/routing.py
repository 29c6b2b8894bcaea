"""Puts operations at an address."""

from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path
from django.utils.module_loading import import_string

from characters.api.operations import OPERATIONS, Finder, Handler
from web.views import View


class Route:
    """A view that loads REST framework on its first request. Most servers never get one."""

    csrf_exempt = True

    def __init__(self, find: Finder | None, handlers: dict[str, Handler]) -> None:
        self.find = find
        self.operations = {method: OPERATIONS[handler] for method, handler in handlers.items()}

    @cached_property
    def view(self) -> View:
        endpoint = import_string("characters.api.endpoint.Endpoint")
        view: View = endpoint.as_view(operations=self.operations, find=self.find)
        return view

    def __call__(self, request: HttpRequest, **parts: Any) -> HttpResponseBase:
        return self.view(request, **parts)


def route(address: str, name: str, find: Finder | None = None, **handlers: Handler) -> URLPattern:
    """`handlers` are by HTTP method. `find` turns the address's `id` into the thing that they work on."""
    return path(address, Route(find, handlers), name=name)

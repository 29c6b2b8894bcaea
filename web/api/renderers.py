"""Replies are JSON, and a route reads its body in one way, whatever the request's headers say."""

from collections.abc import Iterable

from django.core.serializers.json import DjangoJSONEncoder
from rest_framework import renderers
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.request import Request


class JSONRenderer(renderers.JSONRenderer):
    encoder_class = DjangoJSONEncoder  # as receipts use, so that a replayed reply has the same bytes


class NoNegotiation(BaseContentNegotiation):
    """Ignores Content-Type and `?format=`: `curl -d` mislabels JSON, and `format` means a post's markup."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))

    def select_renderer(
        self, request: Request, renderers: Iterable[renderers.BaseRenderer], format_suffix: str | None = None
    ) -> tuple[renderers.BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type

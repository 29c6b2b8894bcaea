"""Reading a request's body, up to a size limit: as JSON, or as a file."""

import codecs
import re
from collections.abc import Mapping
from functools import cached_property
from io import BytesIO
from typing import IO, Any

from django.http import HttpRequest
from pydantic_core import from_json
from rest_framework.parsers import BaseParser
from rest_framework.request import Request

from core.errors import Refusal
from core.messages import gettext_lazy as _


class Malformed(Refusal):
    """The request cannot be read at all."""


class TooLarge(Refusal):
    """The body is over its parser's limit."""


class LimitedParser(BaseParser):
    limit = 1_000_000  # bytes

    def read(self, stream: IO[bytes] | HttpRequest) -> bytes:
        content = stream.read(self.limit + 1)
        if len(content) > self.limit:
            raise TooLarge(_("This request can hold at most {limit} MB.", limit=self.limit // 10**6))
        return content


class FileParser(LimitedParser):
    """The whole body is the file. For a larger file, subclass this and set `limit`."""

    media_type = "application/octet-stream"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        return self.read(stream)


class JSONParser(LimitedParser):
    """Unlike REST framework's own, this one bounds nesting and refuses half a surrogate pair."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        content = self.read(stream).removeprefix(codecs.BOM_UTF8)
        try:
            return from_json(content or b"{}", allow_inf_nan=False)
        except ValueError as error:
            place = re.search(r"line (\d+) column (\d+)", str(error))
            if place is None or "recursion" in str(error):
                raise Malformed(_("This is not JSON in UTF-8, or it is nested too deeply.")) from None
            why = _("This is not JSON: see line {line}, column {column}.", line=place[1], column=place[2])
            raise Malformed(why) from None


class BufferedRequest(Request):
    """Keeps the body's bytes, by which a repeated request is known.

    It also parses a body that is sent in chunks. With no Content-Length, REST framework takes that for empty.
    """

    @cached_property
    def content(self) -> bytes:
        parser = self.negotiator.select_parser(self, self.parsers)  # type: ignore[arg-type,union-attr]
        assert isinstance(parser, LimitedParser)
        return parser.read(self._request)

    @property
    def stream(self) -> BytesIO:
        return BytesIO(self.content)

"""How an API operation is declared: a plain function, whose annotations say what it takes and gives."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, get_type_hints

from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.models import User
from characters.access import Viewer
from characters.api.models import Token
from characters.models import Campaign, Link, Role

GM = (Role.GM,)
PLAYER = (Role.PLAYER,)
GM_OR_PLAYER = (Role.GM, Role.PLAYER)
GM_OR_MODERATOR = (Role.GM, Role.MODERATOR)
ANYONE = (Role.GM, Role.PLAYER, Role.MODERATOR)


@dataclass(frozen=True)
class Call:
    """One request, and the token that it came with."""

    request: HttpRequest
    token: Token

    @property
    def holder(self) -> User | Link:
        return self.token.link or self.user

    @property
    def user(self) -> User:
        assert self.token.user is not None
        return self.token.user

    @property
    def role(self) -> str:
        return self.token.link.role if self.token.link else Role.GM

    @property
    def is_gm(self) -> bool:
        return self.role == Role.GM

    def campaigns(self) -> QuerySet[Campaign]:
        link = self.token.link
        return Campaign.objects.filter(pk=link.campaign_id) if link else Campaign.objects.run_by(self.user)

    def viewer(self, campaign: Campaign) -> Viewer:
        """Who the caller is in one of their `campaigns`."""
        return Viewer.of(self.token.link) if self.token.link else Viewer.as_gm(campaign, self.user)


class Download(NamedTuple):
    """A reply that is a file."""

    name: str
    content_type: str
    content: bytes


Handler = Callable[..., Any]
Finder = Callable[[Call, int], Any]  # what a route's `id` names, or 404 for someone who may not know of it
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Operation:
    """The handler gets the call, the thing found, other parts of the path, and `body` and `query` if it asks.

    A `body` of bytes is a file.
    """

    handler: Handler
    roles: Collection[str]
    created: bool = False
    reads_only: bool = False  # a POST that changes nothing
    current: Handler | None = None  # gives the thing as it now stands, for a 409
    secrets: tuple[str, ...] = ()  # keys of the reply that are not kept for a replay
    limit: int = 1_000_000  # bytes in the body
    files: tuple[str, ...] = ()  # the media types of a `Download`

    @cached_property
    def types(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @property
    def status(self) -> int:
        return 204 if self.types["return"] is type(None) else 201 if self.created else 200


OPERATIONS: dict[Handler, Operation] = {}


def operation(roles: Collection[str], **details: Any) -> Callable[[H], H]:
    """Declare who may call a handler. Its name and docstring go into the OpenAPI schema."""

    def declare(handler: H) -> H:
        OPERATIONS[handler] = Operation(handler, roles, **details)
        return handler

    return declare

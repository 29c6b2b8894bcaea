"""The caller and their tokens."""

from datetime import datetime
from typing import Annotated

from django.shortcuts import get_object_or_404
from typing_extensions import TypedDict

from characters.api import models
from characters.api.authentication import TokenRequest
from characters.api.permissions import HasRole
from characters.models import Campaign, Role
from characters.services import tokens
from web.api.operations import operation
from web.api.pagination import Page, Paging
from web.api.shapes import doc


class Me(TypedDict):
    name: str
    role: Annotated[str, doc(f"One of {Role.GM}, {Role.PLAYER} and {Role.MODERATOR}.")]
    campaign: Annotated[int | None, doc("The campaign of a player's or moderator's link.")]
    token: Annotated[int, doc("The id of the token that this request came with.")]


class Token(TypedDict):
    id: int
    name: str
    created: datetime
    used: Annotated[datetime | None, doc("To the nearest hour.")]


def find_campaign(request: TokenRequest, pk: int) -> Campaign:
    return get_object_or_404(request.auth.campaigns(), pk=pk)


def find_token(request: TokenRequest, pk: int) -> models.Token:
    token: models.Token = get_object_or_404(tokens.held_by(request.auth.holder), pk=pk)
    return token


@operation(HasRole)
def get_me(request: TokenRequest) -> Me:
    """Whom this token acts for."""
    link = request.auth.link
    return Me(
        name=str(request.auth.holder),
        role=request.auth.role,
        campaign=link.campaign_id if link else None,
        token=request.auth.pk,
    )


@operation(HasRole)
def list_tokens(request: TokenRequest, query: Paging) -> Page[Token]:
    """Your tokens. New ones are made on the site, so that a stolen token cannot renew itself."""
    return query.page(
        request,
        tokens.held_by(request.auth.holder),
        lambda token: Token(id=token.pk, name=token.name, created=token.created, used=token.used),
    )


@operation(HasRole)
def revoke_token(request: TokenRequest, token: models.Token) -> None:
    """Revoke one of your tokens."""
    tokens.revoke(request.auth.holder, token.pk)

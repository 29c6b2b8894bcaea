"""The caller and their tokens."""

from datetime import datetime
from typing import Annotated

from django.shortcuts import get_object_or_404
from typing_extensions import TypedDict

from characters.api import models, tokens
from characters.api.operations import ANYONE, Call, operation
from characters.api.shapes import Page, Paging, doc
from characters.models import Campaign, Role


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


def find_campaign(call: Call, pk: int) -> Campaign:
    return get_object_or_404(call.campaigns(), pk=pk)


def find_token(call: Call, pk: int) -> models.Token:
    return get_object_or_404(tokens.held_by(call.holder), pk=pk)


@operation(ANYONE)
def get_me(call: Call) -> Me:
    """Whom this token acts for."""
    link = call.token.link
    return Me(
        name=str(call.holder),
        role=call.role,
        campaign=link.campaign_id if link else None,
        token=call.token.pk,
    )


@operation(ANYONE)
def list_tokens(call: Call, query: Paging) -> Page[Token]:
    """Your tokens. New ones are made on the site, so that a stolen token cannot renew itself."""
    return query.page(
        call,
        tokens.held_by(call.holder),
        lambda token: Token(id=token.pk, name=token.name, created=token.created, used=token.used),
    )


@operation(ANYONE)
def revoke_token(call: Call, token: models.Token) -> None:
    """Revoke one of your tokens."""
    token.delete()

"""Issuing and revoking API tokens. Their model is in `characters.api`, and is reached through its holder."""

import hashlib
import secrets
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from characters.models import Link, Role
from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.shapes import clean_name

MAX_TOKENS = 50


def digest(text: str) -> str:
    # The text is long and random, so a slow hash would add nothing.
    return hashlib.sha256(text.encode()).hexdigest()


def held_by(holder: User | Link) -> QuerySet[Any]:
    """The working tokens of a GM or a link. For a link, only those made since it was last replaced."""
    if isinstance(holder, Link):
        return holder.tokens.filter(link_digest=digest(holder.token))
    return holder.tokens.all()


@transaction.atomic
def issue(holder: User | Link, name: str) -> str:
    """Make a token for a GM, or for a player's or moderator's link. Its text cannot be read again."""
    text = f"rp_{secrets.token_urlsafe(32)}"
    fields = {"digest": digest(text), "name": clean_name(name)}
    if isinstance(holder, Link):
        if not holder.works or holder.newcomer_from or holder.role not in (Role.PLAYER, Role.MODERATOR):
            raise Refusal(_("Only a player's or a moderator's working link can have a token."))
        fields["link_digest"] = digest(holder.token)
        holder.tokens.exclude(link_digest=fields["link_digest"]).delete()
    if held_by(holder).count() >= MAX_TOKENS:
        raise Refusal(_("There are too many tokens. Revoke one first."))
    holder.tokens.create(**fields)
    return text


def revoke(holder: User | Link, pk: int) -> None:
    """Stop one of the holder's tokens. Anyone else's is left alone."""
    held_by(holder).filter(pk=pk).delete()

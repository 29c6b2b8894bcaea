"""Issuing and recognising API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from characters.api.models import Token
from characters.models import Link, Role
from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.shapes import clean_name

MAX_TOKENS = 50


def _digest(text: str) -> str:
    # The text is long and random, so a slow hash would add nothing.
    return hashlib.sha256(text.encode()).hexdigest()


def held_by(holder: User | Link) -> QuerySet[Token]:
    """A link's tokens are those made since it was last replaced."""
    if isinstance(holder, Link):
        return holder.tokens.filter(link_digest=_digest(holder.token))
    return holder.tokens.all()


@transaction.atomic
def issue(holder: User | Link, name: str) -> str:
    """Make a token for a GM, or for a player's or moderator's link. Its text cannot be read again."""
    text = f"rp_{secrets.token_urlsafe(32)}"
    fields = {"digest": _digest(text), "name": clean_name(name)}
    if isinstance(holder, Link):
        if not holder.works or holder.role not in (Role.PLAYER, Role.MODERATOR):
            raise Refusal(_("Only a player's or a moderator's working link can have a token."))
        fields["link_digest"] = _digest(holder.token)
        holder.tokens.exclude(link_digest=fields["link_digest"]).delete()
    if held_by(holder).count() >= MAX_TOKENS:
        raise Refusal(_("There are too many tokens. Revoke one first."))
    holder.tokens.create(**fields)
    return text


def recognise(text: str) -> Token | None:
    """The token with this text, if it still works."""
    token = Token.objects.select_related("user", "link__campaign").filter(digest=_digest(text)).first()
    if token is None or (token.user and not token.user.is_active):
        return None
    if token.link and not (token.link.works and token.link_digest == _digest(token.link.token)):
        return None
    now = timezone.now()
    if token.used is None or now - token.used > timedelta(hours=1):  # or every read would be a write
        Token.objects.filter(pk=token.pk).update(used=now)
    return token

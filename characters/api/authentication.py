"""Who is calling. Sessions are never read, which is why the API needs no CSRF token."""

from contextlib import suppress
from datetime import timedelta

from django.contrib.auth.models import AnonymousUser
from django.db import InternalError, OperationalError
from django.utils import timezone
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.models import User
from characters.api.models import Token
from characters.services.tokens import digest
from web.storage import without_waiting


class TokenRequest(Request):
    """For annotations: a request that came with a working token. Only a GM's has a `user`."""

    auth: Token
    user: User


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User | AnonymousUser, Token]:
        token = Token.objects.select_related("user", "link__campaign").filter(digest=digest(key)).first()
        if token is None or not token.works:
            raise AuthenticationFailed
        now = timezone.now()
        if token.used is None or now - token.used > timedelta(hours=1):  # or every read would be a write
            # A read must not wait for this, or fail with it when the disk is full.
            with suppress(OperationalError, InternalError), without_waiting():
                Token.objects.filter(pk=token.pk).update(used=now)
        return token.user or AnonymousUser(), token

"""How many requests a caller may make."""

from typing import TYPE_CHECKING

from django.conf import settings
from rest_framework.throttling import SimpleRateThrottle

from characters.api.authentication import TokenRequest

if TYPE_CHECKING:  # That module imports this one, through the settings.
    from rest_framework.views import APIView


class HolderThrottle(SimpleRateThrottle):
    """Limits requests per minute for each account or link, however many tokens it has."""

    scope = "holder"

    def get_rate(self) -> str | None:
        return f"{settings.API_RATE}/minute" if settings.API_RATE else None

    def get_cache_key(self, request: TokenRequest, view: "APIView") -> str:  # type: ignore[override]
        ident = f"{request.auth.user_id}/{request.auth.link_id}/{self.timer() // 60}"
        return self.cache_format % {"scope": self.scope, "ident": ident}

    def wait(self) -> float:
        return 60 - self.now % 60

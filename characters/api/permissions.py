"""Which roles may call an operation."""

from typing import TYPE_CHECKING

from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from characters.api.models import Token
from characters.models import Role

if TYPE_CHECKING:  # That module imports this one, through the settings.
    from rest_framework.views import APIView


class HasRole(BasePermission):
    """Lets in a token of any role. Subclasses name fewer."""

    roles: tuple[Role, ...] = (Role.GM, Role.PLAYER, Role.MODERATOR)

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return isinstance(request.auth, Token) and request.auth.role in self.roles


class IsGM(HasRole):
    roles = (Role.GM,)


class IsPlayer(HasRole):
    roles = (Role.PLAYER,)


class IsGMOrPlayer(HasRole):
    roles = (Role.GM, Role.PLAYER)


class IsGMOrModerator(HasRole):
    roles = (Role.GM, Role.MODERATOR)

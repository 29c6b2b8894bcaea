import pytest
from django.core.cache import cache

from tests.api.client import Caller


@pytest.fixture(autouse=True)
def _no_requests_counted():
    cache.clear()


@pytest.fixture
def as_gm(user):
    return Caller(user)


@pytest.fixture
def as_player(player):
    return Caller(player.link)


@pytest.fixture
def as_moderator(moderator):
    return Caller(moderator.link)


@pytest.fixture
def at(fight):
    """The fight's address."""
    return f"fights/{fight.pk}/"

import os
from random import Random
from urllib.parse import quote, urlsplit

import pytest
from django.db import connection
from django.utils import translation
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.cast"]

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def _english():
    """A request leaves its language active, which must not reach the next test."""
    yield
    translation.deactivate()


@pytest.fixture(autouse=True)
def _repeatable_dice(request, monkeypatch):
    """Dice follow from rounds' secrets and combatants' ids, so each test draws the same ones every time."""
    chance = Random(request.node.nodeid)
    monkeypatch.setattr("secrets.token_hex", lambda size=32: chance.randbytes(size).hex())


@pytest.fixture
def database_url(transactional_db):
    """The test database, as a DATABASE_URL for another process."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{quote(str(database['NAME']))}"
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=database["NAME"]).geturl()

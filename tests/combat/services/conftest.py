import random

import pytest

from tests.combat.services.party import Party


@pytest.fixture(autouse=True)
def _same_dice(monkeypatch):
    """Secrets and ids from a seed, so that no test hangs on a lucky blow."""
    chance = random.Random(0)
    monkeypatch.setattr("secrets.token_hex", lambda size=32: chance.randbytes(size).hex())


@pytest.fixture
def party(db):
    return Party()

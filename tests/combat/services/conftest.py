import pytest

from tests.combat.services.party import Party


@pytest.fixture
def party(db):
    return Party()

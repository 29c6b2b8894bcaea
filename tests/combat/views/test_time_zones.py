import zoneinfo

import pytest
from django.urls import reverse

from combat.state.open_round import OpenRound


@pytest.fixture
def _no_zones_on_the_system():
    zoneinfo.reset_tzpath([])
    zoneinfo.ZoneInfo.clear_cache()
    yield
    zoneinfo.reset_tzpath()


@pytest.mark.usefixtures("_no_zones_on_the_system")
@pytest.mark.parametrize(
    ("cookie", "named", "utc"),
    [
        ("Europe%2FKiev", "Europe/Kiev", "18:00"),
        ("Asia%2FCalcutta", "Asia/Calcutta", "14:30"),
        ("Middle%2FEarth", "UTC", "20:00"),
    ],
)
def test_a_deadline_is_read_in_the_zone_that_its_field_names(gm_client, fight, cookie, named, utc):
    gm_client.cookies["tz"] = cookie
    page = reverse("fight_settings", args=[fight.pk])
    shown = gm_client.get(page)
    assert f"Time zone: {named}." in shown.text
    typed = {"name": fight.name, "deadline": "2040-01-10T20:00", "seen": shown.context["form"].stamp()}
    gm_client.post(page, typed)
    assert f"{OpenRound(fight).round.deadline:%H:%M}" == utc

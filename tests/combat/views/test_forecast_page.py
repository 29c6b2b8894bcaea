from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from combat.forms import forecasts as forms
from combat.models import ForecastTurn
from combat.record import charts
from combat.services import ending, fights
from combat.services.forecasting import Forecast
from combat.views import forecasts as views
from rules.engine.forecast import Tally
from tests.cast import ids, play_round
from tests.combat.record.games import Page


@pytest.fixture
def step(gm_client, fight, monkeypatch):
    """Sends what the last reply carried. Each slice plays one fight."""
    monkeypatch.setattr(views, "SLICE_SECONDS", 0)

    def send(reply=None, **data):
        signed = {"progress": reply.context["signed"]} if reply else {}
        return gm_client.post(reverse("forecast_step", args=[fight.pk]), signed | data)

    return send


def goes_on(reply):
    return bool(Page(reply).values("hx-trigger"))


def test_slices_add_up_and_can_be_stopped_and_continued(step, gm, fight):
    stopped = step(step(step()), press="stop")
    assert "Fights played: 2 of 1000" in Page(stopped).text
    assert not goes_on(stopped)
    continued = step(stopped, press="go")
    assert goes_on(continued)
    assert continued.context["progress"].tally == Forecast(gm, fight).play(runs=3)


def test_it_ends_at_its_goal_until_more_is_asked_for(step, monkeypatch):
    monkeypatch.setattr(forms, "RUNS", 2)
    finished = step(step())
    assert not goes_on(finished)
    assert "Fights played: 3 of 4" in Page(step(finished, press="go")).text


def test_a_what_if_begins_again_beside_the_unchanged_fight(step, fight):
    reply = step(step(step()), press="more", who=ids(fight)["Bandit 2"])
    progress = reply.context["progress"]
    assert (progress.tally.runs, progress.before.runs) == (1, 2)
    assert "NowBandit 2 × 2 BeforeNo what-if" in Page(reply).text
    assert "Bandit 3" in step(reply).context["progress"].tally.down
    assert "Bandit 3" not in step(reply, press="reset").context["progress"].tally.down


def test_the_baseline_outlasts_further_what_ifs_and_comes_back_when_they_are_cleared(step, fight):
    reply = step(step())
    plain = reply.context["progress"].tally
    for _click in range(3):
        reply = step(reply, press="more", who=ids(fight)["Bandit 2"])
    assert reply.context["progress"].before == plain
    assert "NowBandit 2 × 4 BeforeNo what-if" in Page(reply).text
    assert step(reply, press="reset").context["progress"].tally.runs == plain.runs + 1


def test_a_baseline_that_is_missing_or_out_of_date_is_played_too(step, gm, fight):
    reply = step(step(press="more", who=ids(fight)["Bandit 2"]))
    assert reply.context["progress"].before == Forecast(gm, fight).play(runs=1)
    play_round(gm, fight)
    assert step(step(reply)).context["progress"].before == Forecast(gm, fight).play(runs=1)


def test_it_begins_again_when_the_fight_moves_on(step, gm, fight):
    reply = step(step())
    play_round(gm, fight)
    assert step(reply).context["progress"].tally.runs == 1


def test_a_damaged_tally_begins_again(step):
    damaged = step(step()).context["signed"] + "x"
    assert step(progress=damaged).context["progress"].tally.runs == 1


def test_a_second_tab_waits_and_loses_nothing(step, user):
    reply = step()
    ForecastTurn.objects.create(user=user, until=timezone.now() + timedelta(minutes=1))
    waiting = step(reply)
    assert "another forecast" in Page(waiting).text
    assert goes_on(waiting)
    assert waiting.context["progress"] == reply.context["progress"]


def test_an_empty_set_up_says_what_it_needs(gm, gm_client):
    reply = gm_client.get(reverse("forecast", args=[fights.create(gm, "Empty").pk]))
    assert "at least two sides" in Page(reply).text
    assert not goes_on(reply)


def test_a_bad_sheet_comes_back_with_what_was_typed(gm_client, fight):
    url = reverse("forecast_sheet", args=[fight.pk, ids(fight)["Ada"]])
    page = Page(
        gm_client.post(url, {"try": "1", "sheet-character_class": "Smith", "sheet-armour": "jam"}), 422
    )
    assert "Smith" in page.values("value")
    assert page.values("aria-invalid")


def test_a_finished_fight_leads_to_its_charts(step, gm, gm_client, fight):
    ending.end(gm, fight)
    assert step()["HX-Refresh"] == "true"
    assert gm_client.get(reverse("forecast", args=[fight.pk])).url == reverse("charts", args=[fight.pk])


def test_outsiders_find_nothing(outsider_client, fight):
    key = ids(fight)["Ada"]
    for name, *args in (["forecast"], ["forecast_step"], ["forecast_sheet", key], ["charts"]):
        assert outsider_client.post(reverse(name, args=[fight.pk, *args])).status_code == 404


def test_lengths_fit_a_phone_and_lose_no_fight():
    columns = charts.lengths(Tally(runs=301, lengths={**dict.fromkeys(range(3, 33), 10), 90: 1}))
    assert [column.rounds for column in (*columns[:2], columns[-1])] == ["3–5", "6–8", "30+"]
    assert sum(column.share for column in columns) == pytest.approx(1)

from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from characters.access import Viewer
from combat.models import Fight, ForecastTurn
from combat.services import ending, fights, lineups
from combat.services.forecasting import Forecast, WhatIf
from combat.state.open_round import OpenRound
from core.errors import Busy, Refusal, Stale
from rules.engine import forecast
from tests.cast import play_round, take_step

BOTH = pytest.mark.parametrize("ruleset", ["segments", "fallathan"])


@pytest.fixture(params=["set-up", "running"])
def either(request, gm, fight):
    return fight if request.param == "running" else fights.create(gm, "Again", fight.setup)


def ids(gm, fight):
    return {one.name: one.id for one in Forecast(gm, fight).cast}


@BOTH
def test_more_bandits_win_more_and_the_fight_is_untouched(gm, either):
    def stored():
        return Fight.objects.values().get(pk=either.pk), list(either.rounds.values()), either.entries.count()

    before, known = stored(), ids(gm, either)
    what_if = WhatIf(counts={known["Bandit 1"]: 4, known["Bor"]: 0})
    even = Forecast(gm, either).play(runs=20)
    uneven = Forecast(gm, either, what_if).play(runs=20)
    assert list(uneven.down) == ["Ada", *(f"Bandit {number}" for number in range(1, 6))]
    assert uneven.wins["Guards"] == 0 < even.wins["Guards"]
    assert stored() == before


def test_a_changed_sheet_reaches_its_copies_and_nobody_else(gm, either):
    key = ids(gm, either)["Ada"]
    changed = Forecast(gm, either, WhatIf(counts={key: 2}, sheets={key: {"shield": True}}))
    assert [one.name for one in changed.opening.present() if one.sheet.shield] == ["Ada", "Ada 2"]


def test_a_copy_of_a_players_character_plays_by_the_players_rules(gm, either):
    known = ids(gm, either)
    copied = Forecast(gm, either, WhatIf(counts={known["Ada"]: 2, known["Bandit 1"]: 2}))
    assert [(one.name, one.npc) for one in copied.opening.present()][-2:] == [
        ("Ada 2", False),
        ("Bandit 3", True),
    ]


def test_hidden_combatants_can_be_left_out(gm, either):
    lineups.add(gm, either, ["Sniper"], "Bandits", hidden=True)
    assert "Sniper" in Forecast(gm, either).play(runs=1).down
    assert "Sniper" not in Forecast(gm, either, WhatIf(hidden=False)).play(runs=1).down


def test_giving_way_changes_no_result(gm, fight):
    plain = forecast.run(fight.ruleset, OpenRound(fight).state, seed=3, first=2, runs=1)
    assert Forecast(gm, fight).play(seed=3, first=2, runs=1) == plain


def test_the_fingerprint_follows_the_fight_but_not_its_notes(gm, fight):
    first = Forecast(gm, fight).fingerprint
    fights.configure(gm, fight, notes="Rain")
    assert Forecast(gm, fight).fingerprint == first
    play_round(gm, fight)
    assert Forecast(gm, fight).fingerprint != first


@pytest.mark.parametrize(("count", "why"), [(0, "two sides"), (100, "at most 200")])
def test_what_cannot_be_played_is_refused(gm, either, count, why):
    known = ids(gm, either)
    with pytest.raises(Refusal, match=why):
        Forecast(gm, either, WhatIf(counts={known["Ada"]: count, known["Bor"]: count})).play(runs=1)


def test_it_is_for_gms_and_for_fights_not_yet_over(gm, player, fight):
    with pytest.raises(PermissionDenied):
        Forecast(player, fight)
    ending.end(gm, fight)
    with pytest.raises(Stale):
        Forecast(gm, fight)


def test_an_account_plays_one_slice_at_a_time(gm, fight, outsider, monkeypatch):
    fight.campaign.gms.add(outsider)

    def meanwhile(*args, **kwargs):
        monkeypatch.undo()
        with pytest.raises(Busy):
            Forecast(gm, fight).play(runs=1)
        return Forecast(Viewer.as_gm(fight.campaign, outsider), fight).play(runs=1)

    monkeypatch.setattr(forecast, "run", meanwhile)
    assert Forecast(gm, fight).play(runs=1).runs == 1
    assert not ForecastTurn.objects.exists()


def test_the_turn_of_a_dead_worker_lapses(gm, user, fight):
    ForecastTurn.objects.create(user=user, until=timezone.now() - timedelta(seconds=1))
    assert Forecast(gm, fight).play(runs=1).runs == 1


@pytest.mark.parametrize("ruleset", ["fallathan"])
def test_more_hit_points_in_a_running_fight_keep_the_harm_and_help_their_side(gm, fight):
    known = ids(gm, fight)
    take_step(gm, fight, "correction", "Bandit 1", figures={"hp": 1500}, reason="An arrow")
    take_step(gm, fight, "correction", "Bandit 2", figures={"hp": 0}, reason="Another")
    tough = Forecast(gm, fight, WhatIf(sheets={known[f"Bandit {n}"]: {"hp": 20_000} for n in (1, 2)}))
    assert [tough.opening.conditions[known[f"Bandit {n}"]].hp for n in (1, 2)] == [19_500, 0]
    assert tough.play(runs=10).wins["Guards"] < Forecast(gm, fight).play(runs=10).wins["Guards"]


def test_a_what_if_can_take_off_the_wounds_from_earlier_fights(gm, either):
    lineups.add(gm, either, ["Ogre"], "Bandits", sheet={"wounds": [3]})
    key = ids(gm, either)["Ogre"]
    healed = Forecast(gm, either, WhatIf(sheets={key: {"wounds": []}}))
    assert [len(each.opening.conditions[key].wounds) for each in (healed.plain, healed)] == [1, 0]

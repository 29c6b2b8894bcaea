"""How a fight is likely to end."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from characters.api.authentication import TokenRequest
from characters.api.permissions import IsGM
from combat import models
from combat.services import forecasting
from core.shapes import Whole
from web.api.operations import operation
from web.api.shapes import MAX_ID, doc


class ForecastRequest(forecasting.WhatIf):
    """`counts` and `sheets` change combatants, by `key`, for this forecast alone."""

    runs: Annotated[Whole, Field(ge=1, le=100_000), doc("Fewer are played if the time runs out.")] = 200
    first: Annotated[Whole, Field(ge=0, le=MAX_ID), doc("To go on, raise it by the last reply's `runs`.")] = 0
    seed: Annotated[Whole, Field(ge=0, le=MAX_ID)] = 0


class Share(TypedDict):
    """A number of runs, and its share of them with a 95% interval."""

    count: int
    value: float
    low: float
    high: float


class Forecast(TypedDict):
    runs: int
    wins: Annotated[dict[str, Share], doc("By side.")]
    draws: Share
    stalemates: Share
    median_rounds: int | None
    down: Annotated[dict[str, Share], doc("By name.")]
    dying: Annotated[dict[str, Share], doc("By name, with the dead.")]
    fingerprint: Annotated[str, doc("Counts from several replies add up only while this stays the same.")]


@operation(IsGM, reads_only=True)
def forecast_fight(request: TokenRequest, fight: models.Fight, body: ForecastRequest) -> Forecast:
    """Play a fight to its end many times, for at most two seconds. An account runs one forecast at a time."""
    forecast = forecasting.Forecast(request.auth.viewer(fight.campaign), fight, body)
    tally = forecast.play(runs=body.runs, first=body.first, seed=body.seed)

    def share(count: int) -> Share:
        value, low, high = tally.share(count)
        return Share(count=count, value=value, low=low, high=high)

    def shares(counts: Mapping[str, int]) -> dict[str, Share]:
        return {name: share(count) for name, count in counts.items()}

    return Forecast(
        runs=tally.runs,
        wins=shares(tally.wins),
        draws=share(tally.draws),
        stalemates=share(tally.stalemates),
        median_rounds=tally.length(),
        down=shares(tally.down),
        dying=shares(tally.dying),
        fingerprint=forecast.fingerprint,
    )

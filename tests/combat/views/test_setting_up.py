"""The pace that the pages offer, and whom they turn everyone to face."""

import pytest
from django.urls import reverse

from combat.services import forecasting
from tests.cast import client_of
from tests.combat.services.party import Party
from tests.combat.views.forms import open_form, says

pytestmark = pytest.mark.django_db


class Planner(Party):
    """A GM who makes a fight on the pages."""

    def __init__(self, ruleset="segments"):
        super().__init__(ruleset, players=(), npcs=(), start=False)
        self.client = client_of(self.user)
        open_form(self.client, "campaign", self.campaign.pk).send(name="Ambush")
        self.fight = self.campaign.fights.get(name="Ambush")

    def send(self, page, *args, **changes):
        form = open_form(self.client, page, self.fight.pk, *args)
        assert form.send({key.replace("_", "-"): value for key, value in changes.items()}).status_code == 302

    def bring(self, name, side, **more):
        self.send("add", name=name, seat_side=side, **more)

    def seat(self, name):
        return next(seat["id"] for seat in self.stored().setup["seats"] if seat["name"] == name)

    def remove(self, name):
        self.client.post(reverse("remove_seat", args=[self.fight.pk, self.seat(name)]))

    def facing(self):
        seats = self.stored().setup["seats"]
        return {seat["name"]: seat["start"]["facing"] for seat in seats if seat["start"].get("facing")}

    def begin(self):
        self.client.post(reverse("start", args=[self.fight.pk]))
        assert self.stored().running


@pytest.fixture
def planner():
    planner = Planner()
    planner.bring("Guard", "Watch")
    planner.bring("Wolf", "Pack")
    return planner


def test_a_new_segments_fight_goes_post_by_post_and_says_whose_ruling_that_is(planner):
    assert says(planner.client.get(planner.fight.get_absolute_url()), "Roundpost's own ruling")
    options = open_form(planner.client, "options", planner.fight.pk)
    assert (options["pace"], [*options.options["pace"]]) == ("posts", ["post by post", "whole rounds"])
    assert says(planner.client.get(reverse("fight_settings", args=[planner.fight.pk])), "Hours for a turn")

    planner.send("options", pace="rounds")
    assert not says(planner.client.get(planner.fight.get_absolute_url()), "own ruling")
    assert says(planner.client.get(reverse("fight_settings", args=[planner.fight.pk])), "Hours for a round")


def test_fallathan_and_the_services_stay_in_whole_rounds():
    planner = Planner("fallathan")
    planner.bring("Guard", "Watch")
    planner.bring("Wolf", "Pack")
    planner.begin()
    assert not any(fight.by_posts for fight in planner.campaign.fights.all())
    plain = Party(start=False)
    assert not plain.fight.by_posts
    assert not any(seat["start"] for seat in plain.fight.setup["seats"])


@pytest.mark.parametrize("pace", ["posts", "rounds"])
def test_whoever_has_one_opponent_faces_them(planner, pace):
    planner.send("options", pace=pace)
    assert planner.facing() == {"Guard": "Wolf", "Wolf": "Guard"}
    planner.bring("Bear", "Pack")
    assert planner.facing() == {"Wolf": "Guard", "Bear": "Guard"}
    planner.remove("Wolf")
    assert planner.facing() == {"Guard": "Bear", "Bear": "Guard"}
    planner.begin()
    assert planner.condition("Guard").facing == planner.id("Bear")


def test_a_hidden_opponent_is_neither_faced_nor_counted(planner):
    planner.bring("Lurker", "Pack", seat_hidden="on")
    assert planner.facing()["Guard"] == "Wolf"
    planner.send("seat", planner.seat("Wolf"), hidden="on")
    assert "Guard" not in planner.facing()


def test_what_the_gm_chose_stays(planner):
    planner.send("seat", planner.seat("Wolf"), start_facing="")
    planner.bring("Bear", "Pack")
    form = open_form(planner.client, "seat", planner.fight.pk, planner.seat("Guard"))
    assert [*form.options["start-facing"]] == ["nobody", "Wolf", "Bear"]
    form.send({"start-facing": "Bear"})
    planner.bring("Boar", "Pack")
    assert planner.facing() == {"Guard": "Bear", "Bear": "Guard", "Boar": "Guard"}


def test_facing_follows_a_new_name_and_ends_with_a_removal(planner):
    planner.bring("Bear", "Pack")
    planner.bring("Boar", "Pack")
    planner.bring("Scout", "Watch", start_facing="Bear")
    planner.send("seat", planner.seat("Bear"), name="Old Bruin")
    assert planner.facing() == {"Scout": "Old Bruin"}
    planner.remove("Old Bruin")
    assert planner.facing() == {}
    planner.begin()


@pytest.mark.parametrize("running", [False, True])
def test_facing_follows_someone_hidden_who_gives_up_their_name(planner, running):
    planner.bring("Rat", "Pack", seat_hidden="on")
    if running:
        planner.begin()
    planner.bring("Rat", "Watch", start_facing="Rat")
    planner.begin()
    assert planner.condition("Rat").facing == planner.id("Rat A")


def test_a_forecast_can_leave_out_someone_who_is_faced(planner):
    planner.bring("Bear", "Pack")
    planner.bring("Scout", "Watch", start_facing="Bear")
    what_if = forecasting.WhatIf(counts={planner.seat("Bear"): 0})
    forecast = forecasting.Forecast(planner.gm, planner.stored(), what_if)
    assert [one.name for one in forecast.opening.present()] == ["Guard", "Wolf", "Scout"]

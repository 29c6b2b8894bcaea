"""A player's page in a fight that goes post by post."""

import pytest
from django.test import Client
from django.urls import reverse

from combat.services import fights
from tests.combat.services.party import CLEAN, Posters, melee
from tests.combat.views.forms import form_in, forms_in, says

pytestmark = pytest.mark.django_db


def url(duel, who, page="sitting", *more, of=None):
    return reverse(
        f"player:{page}", args=[duel.players[of or who].link.token, duel.fight.pk, duel.id(who), *more]
    )


def sitting(duel, who):
    return form_in(Client().get(url(duel, who)))


def planned(duel, who, blows=1):
    form = sitting(duel, who)
    for _blow in range(blows):
        offered = form.client.get(url(duel, who, "new_action"), {"offer": 0})
        (row,) = forms_in(offered, loose=True)
        form.data.setdefault("action", []).append(row.data.pop("action")[0])
        form.data |= row.data
    return form


def test_a_post_that_is_too_long_is_refused_and_the_plan_stays():
    duel = Posters()
    reply = planned(duel, "Ada", blows=3).send(htmx=True)
    assert (reply.status_code, says(reply, "no time left"), duel.stored().round) == (422, True, 1)
    assert len(form_in(reply).data["action"]) == 3


def test_a_post_from_a_second_tab_is_told_that_it_came_too_late():
    duel = Posters()
    first, second = planned(duel, "Ada"), planned(duel, "Ada", blows=2)
    assert [first.send(htmx=True).status_code for _twice in range(2)] == [200, 200]
    reply = second.send(htmx=True)
    assert (reply.status_code, says(reply, "already posted"), duel.stored().round) == (409, True, 2)


def test_a_blow_that_came_meanwhile_is_never_answered_unseen():
    duel = Posters()
    form = planned(duel, "Bor")
    duel.post("Ada", melee("Bor"))
    reply = form.send(htmx=True)
    assert (reply.status_code, says(reply, "These blows are coming"), duel.stored().round) == (409, True, 2)
    assert len(form_in(form_in(reply).send(htmx=True)).data["action"]) == 1


def test_whoever_falls_gets_their_block_and_no_turn_to_act():
    duel = Posters()
    duel.post("Ada", melee("Bor", severity=7, dice=CLEAN), by=duel.gm)
    reply = sitting(duel, "Bor").send(htmx=True)
    assert (says(reply, "Now act"), says(reply, "The last side standing")) == (False, True)


@pytest.mark.parametrize(
    ("page", "more"),
    [("sitting", ()), ("weigh", ()), ("link_post", ()), ("dispute", (1,)), ("withdraw_dispute", (1,))],
)
def test_nobody_sits_for_another_players_character(page, more):
    duel = Posters()
    duel.post("Ada", melee("Bor"))
    assert Client().post(url(duel, "Bor", page, *more, of="Ada")).status_code == 404


def test_a_players_page_opens_on_the_fight_that_waits_for_them():
    duel = Posters()
    newer = fights.create(duel.gm, "The bridge", duel.stored().setup)
    fights.start(duel.gm, newer)
    older, duel.fight = duel.fight, newer
    duel.post("Ada")
    page = Client().get(duel.players["Ada"].link.get_absolute_url())
    assert (page.context["fight"], page.context["running"]) == (older, [newer])
    page = Client().get(duel.players["Bor"].link.get_absolute_url())
    assert (page.context["fight"], page.context["waiting"]) == (older, [newer])

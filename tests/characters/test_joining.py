"""A newcomer comes through a campaign's join link."""

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from characters.models import Role
from characters.services import joining
from characters.services.links import create_link, revoke_link
from tests.combat.views.forms import form_in, open_form, says


@pytest.fixture
def door(campaign):
    return create_link(campaign, Role.JOIN, "The forum")


def knock(door, name, address="192.0.2.1"):
    return form_in(Client(REMOTE_ADDR=address).get(door.get_absolute_url())).send(name=name)


def send_sheet(link, name):
    return open_form(Client(), "propose_new", link.token).send(name=name)


def test_a_newcomer_has_a_lasting_link_of_their_own_once_the_gm_accepts(door, campaign, gm_client):
    reply, link = knock(door, "Żaneta"), campaign.links.get(role=Role.PLAYER)
    assert reply.url == reverse("propose_new", args=[link.token])
    assert send_sheet(link, "Łucja").status_code == 302
    links_page = reverse("links", args=[campaign.pk])
    assert not says(gm_client.get(links_page), link.token)
    assert says(send_sheet(link, "Another"), "still waiting")
    assert Client().post(reverse("link_tokens", args=[link.token]), {"name": "Bot"}).status_code >= 400

    review = open_form(gm_client, "review", link.proposals.get().pk)
    assert review.send().status_code == 302
    link.refresh_from_db()
    assert ([each.name for each in link.characters.all()], link.expires) == (["Łucja"], None)
    assert says(gm_client.get(links_page), link.token)
    assert says(Client().get(link.get_absolute_url()), "accepted your sheet")


def test_a_newcomer_who_comes_back_by_the_join_link_is_shown_their_own(door, campaign):
    browser, address = Client(), door.get_absolute_url()
    form_in(browser.get(address)).send(name="Zoli")
    link = campaign.links.get(role=Role.PLAYER)
    assert link.token in browser.get(address).text
    assert link.token not in Client().get(address).text
    revoke_link(link)
    assert link.token not in browser.get(address).text


def test_a_form_that_is_sent_twice_makes_one_link(door, campaign):
    form = form_in(Client().get(door.get_absolute_url()))
    assert form.send(name="Zoli").url == form.send(name="Zoli").url
    assert knock(door, "Zoli").url != form.send(name="Zoli").url, "a name alone opens nobody's link"


@pytest.mark.parametrize(
    ("addresses", "elsewhere"),
    [(["192.0.2.1"] * 4, "192.0.2.2"), ([f"2001:db8::{end}" for end in range(4)], "2001:db8:0:1::1")],
)
def test_one_address_can_have_only_a_few_waiting(door, campaign, addresses, elsewhere):
    replies = [knock(door, f"Guest {place}", address) for place, address in enumerate(addresses)]
    assert [reply.status_code for reply in replies] == [302, 302, 302, 429]
    assert says(replies[-1], "Guest 3")
    assert knock(door, "Zoli", elsewhere).status_code == 302
    assert addresses[0] not in str(list(campaign.links.values()))
    campaign.links.filter(name="Guest 0").update(expires=timezone.now())
    assert knock(door, "Guest 3", addresses[-1]).status_code == 302


def test_many_addresses_cannot_bury_the_gm(door, monkeypatch):
    monkeypatch.setattr(joining, "MAX_WAITING", 1)
    assert [knock(door, "Zoli", f"192.0.2.{end}").status_code for end in (1, 2)] == [302, 429]


def test_nobody_joins_under_a_players_name_or_by_a_revoked_link(door, player):
    assert says(knock(door, " PETRA"), "plays here already")
    revoke_link(door)
    assert Client().get(door.get_absolute_url()).status_code == 404

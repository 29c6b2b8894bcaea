import re

import pytest
from django.urls import reverse

from characters.api.models import Token
from characters.services.links import create_link, replace_link, revoke_link
from tests.api.client import Caller


def make(client, page):
    reply = client.post(page, {"name": "Forum bot"})
    assert "no-store" in reply["Cache-Control"]
    return re.search(r"rp_[\w-]+", reply.text)[0]


def test_a_gm_makes_a_token_sees_it_once_and_revokes_it(gm_client):
    page = reverse("account_tokens")
    assert page in gm_client.get(reverse("account")).text
    text = make(gm_client, page)
    me = Caller(token=text).get("me/")
    assert (me["name"], me["role"]) == ("mara", "gm")
    assert text not in gm_client.get(page).text
    assert text[3:] not in str(list(Token.objects.values()))
    gm_client.post(page, {"revoke": me["token"]})
    Caller(token=text).get("me/", 401)


@pytest.mark.parametrize(("role", "name"), [("player", "link_tokens"), ("moderator", "moderator_tokens")])
@pytest.mark.parametrize("stop", [replace_link, revoke_link])
def test_a_links_token_stops_with_the_link(client, campaign, role, name, stop):
    link = create_link(campaign, role, "Petra")
    page = reverse(name, args=[link.token])
    caller = Caller(token=make(client, page))
    assert caller.get("me/")["role"] == role
    stop(link)
    caller.get("me/", 401)
    assert client.get(page).status_code == 404
    replace_link(link)
    caller.get("me/", 401)


def test_nobody_revokes_anothers_token(as_gm, outsider_client):
    outsider_client.post(reverse("account_tokens"), {"revoke": as_gm.get("me/")["token"]})
    as_gm.get("me/")


def test_a_token_can_revoke_itself(as_gm):
    as_gm("DELETE", f"tokens/{as_gm.get('me/')['token']}/", Idempotency_Key="k")
    as_gm.get("me/", 401)


def test_a_closed_account_has_no_working_token(as_gm, user):
    user.is_active = False
    user.save()
    assert as_gm.send("GET", "me/")["WWW-Authenticate"] == "Bearer"


def test_neither_a_session_nor_a_link_is_a_token(gm_client, player):
    assert gm_client.get(reverse("api:me")).status_code == 401
    Caller(token=player.link.token).get("me/", 401)


def test_invitations_and_watch_links_get_no_token(as_gm, campaign, fight):
    for link in (fight.watch, create_link(campaign, "gm", "Otto")):
        as_gm.post(f"links/{link.pk}/tokens/", {"name": "Bot"}, 422)

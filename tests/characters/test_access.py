"""Access ends when its reason does, and not before."""

import pytest
from django.test import RequestFactory
from django.urls import reverse

from characters.access import Viewer
from characters.models import Role
from characters.services import tokens
from characters.services.campaigns import remove_gm
from characters.services.links import accept_invitation, create_link
from combat.tracker import feeds
from core.errors import Refusal
from tests.cast import PASSWORD, declare


@pytest.mark.parametrize("deletes_account", [False, True])
def test_a_removed_gm_cannot_come_back_by_an_invitation(campaign, user, outsider, deletes_account):
    campaign.gms.add(outsider)
    invitation = create_link(campaign, Role.GM, "Spare")
    outsider.delete() if deletes_account else remove_gm(campaign, outsider, by=user)
    with pytest.raises(Refusal):
        accept_invitation(invitation, user)


def test_a_stream_ends_when_its_player_loses_their_character(player, ada, fight):
    grant = feeds.grant_for(RequestFactory().get("/"), player, fight)
    assert feeds.valid({grant}) == {grant}
    create_link(player.campaign, Role.PLAYER, "Another", [ada])
    assert not feeds.valid({grant})


def test_a_player_fights_on_after_their_sheet_is_deleted(player, ada, fight, client):
    grant = feeds.grant_for(RequestFactory().get("/"), player, fight)
    ada.delete()
    assert client.get(reverse("player:fight", args=[player.link.token, fight.pk])).status_code == 200
    assert feeds.valid({grant}) == {grant}
    declare(Viewer.of(player.link), fight, "Ada", {"do": "think"})
    assert fight.entries.last().actor == player.name
    player.campaign.delete()


@pytest.mark.parametrize("revoke", [False, True])
def test_a_new_password_offers_to_revoke_tokens(user, gm_client, revoke):
    tokens.issue(user, "Bot")
    url, new = reverse("password_change"), "twelve-dancing-bears"
    assert "Otherwise they keep working" in gm_client.get(url).text
    sent = {
        "old_password": PASSWORD,
        "new_password1": new,
        "new_password2": new,
        "revoke_tokens": "on" * revoke,
    }
    assert gm_client.post(url, sent).status_code == 302
    assert user.tokens.exists() is not revoke

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from characters.models import Role
from characters.services.campaigns import create_campaign
from characters.services.links import create_link
from tests.combat.views.forms import form_in, open_form, says


@pytest.fixture
def invitation(campaign):
    return create_link(campaign, Role.GM, "Otto")


def test_a_new_link_opens_on_the_players_character(gm_client, client, campaign, ada):
    open_form(gm_client, "links", campaign.pk).send(name="Petra", characters=ada.pk)
    assert says(client.get(campaign.links.get().get_absolute_url()), "Sheet: Ada")


@pytest.mark.parametrize(("button", "afterwards"), [("replace_link", 200), ("revoke_link", 404)])
def test_the_old_address_stops_working(gm_client, client, campaign, player, button, afterwards):
    gm_client.post(reverse(button, args=[campaign.pk, player.link.pk]))
    assert client.get(player.link.get_absolute_url()).status_code == 404
    assert client.get(campaign.links.get().get_absolute_url()).status_code == afterwards


def test_another_campaigns_link_cannot_be_reached_through_ones_own(outsider_client, outsider, player):
    own = create_campaign(outsider, name="Mine", ruleset="segments")
    assert outsider_client.post(reverse("revoke_link", args=[own.pk, player.link.pk])).status_code == 404


def test_an_invitation_is_accepted_by_post_and_only_once(outsider_client, gm_client, campaign, invitation):
    form = form_in(outsider_client.get(invitation.get_absolute_url()))
    assert outsider_client.get(campaign.get_absolute_url()).status_code == 404
    assert [form.send().url for _click in range(2)] == [campaign.get_absolute_url()] * 2
    assert outsider_client.get(campaign.get_absolute_url()).status_code == 200
    assert gm_client.post(invitation.get_absolute_url()).status_code == 404


def test_an_invitation_expires(outsider_client, campaign, invitation):
    assert invitation.expires < timezone.now() + timedelta(days=8)
    campaign.links.update(expires=timezone.now())
    assert outsider_client.post(invitation.get_absolute_url()).status_code == 404


def test_a_co_gm_can_leave_but_cannot_remove_the_owner(outsider_client, outsider, user, campaign):
    campaign.gms.add(outsider)
    for each in (user, outsider):
        outsider_client.post(reverse("remove_gm", args=[campaign.pk, each.pk]))
    assert list(campaign.gms.all()) == [user]

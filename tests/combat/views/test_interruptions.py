"""What the server says when a session has lapsed, or someone else has acted meanwhile."""

import pytest
from django.urls import reverse

from combat.services import fights, rounds
from tests.combat.views.forms import HTMX, form_in, open_form, says


@pytest.mark.parametrize("headers", [HTMX, {"Accept": "text/event-stream"}])
def test_a_pages_own_request_gets_no_sign_in_page(client, fight, headers):
    assert client.get(reverse("stream", args=[fight.pk]), headers=headers).status_code == 401


def test_a_form_sent_while_signed_out_returns_to_its_page_and_is_not_acknowledged(client, fight):
    page = fight.get_absolute_url()
    response = client.post(
        reverse("start", args=[fight.pk]), {"drafts": "17"}, headers={"Referer": f"http://testserver{page}"}
    )
    assert response["Location"] == f"{reverse('login')}?next={page}"
    assert "saved" not in response.cookies


def test_only_a_saved_form_has_its_drafts_acknowledged(gm_client, ada):
    form = form_in(gm_client.get(ada.get_absolute_url()))
    assert "saved" not in form.send(name="", drafts="17").cookies
    assert form.send(notes="Limps", drafts="17").cookies["saved"].value == "17"


def test_a_clash_over_a_fights_notes_shows_both(gm_client, gm, fight):
    form = open_form(gm_client, "fight_settings", fight.pk)
    fights.configure(gm, fight, notes="The bridge is rotten")
    response = form.send(notes="The ford is deep")
    assert response.status_code == 409
    assert says(response, "The bridge is rotten")
    assert says(response, "The ford is deep")


def test_a_clash_over_a_characters_notes_shows_both(gm_client, ada):
    first, second = (form_in(gm_client.get(ada.get_absolute_url())) for _tab in range(2))
    first.send(notes="Owes the guild")
    response = second.send(notes="Fears horses")
    assert response.status_code == 409
    assert says(response, "Owes the guild")
    assert says(response, "Fears horses")


def test_a_round_that_a_gm_has_resolved_does_not_claim_to_publish_itself(gm_client, gm, fight):
    fights.configure(gm, fight, self_publishing=True)
    assert says(gm_client.get(fight.get_absolute_url()), "Publishes itself")
    rounds.resolve(gm, fight)
    page = gm_client.get(fight.get_absolute_url())
    assert says(page, "waits for you to publish")
    assert not says(page, "Publishes itself")

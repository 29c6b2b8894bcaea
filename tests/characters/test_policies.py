"""The policies that pages and the API share: who may delete, and which changes are stale."""

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from characters.models import Campaign, Character, Mount, Proposal
from characters.services import campaigns, proposals, sheets, tokens
from core.errors import Stale


def test_only_its_owner_deletes_a_campaign(campaign, user, outsider):
    campaign.gms.add(outsider)
    with pytest.raises(PermissionDenied, match="owner"):
        campaigns.delete_campaign(campaign, by=outsider)
    assert Campaign.objects.exists()
    campaigns.delete_campaign(campaign, by=user)
    assert not Campaign.objects.exists()


def test_settings_are_checked_against_what_is_stored(campaign):
    seen = campaigns.revision(campaign)
    campaigns.update_campaign(Campaign.objects.get(), seen, name="The Fens")
    with pytest.raises(Stale):
        campaigns.update_campaign(campaign, seen, name="The Hills")
    campaigns.update_campaign(campaign, language="pl")
    assert Campaign.objects.values_list("name", "language").get() == ("The Fens", "pl")


def test_a_change_to_a_character_keeps_what_was_changed_meanwhile(ada):
    sheets.change_character(Character.objects.get(), {"notes": "Limps.", "sheet": {"shield": True}})
    with pytest.raises(Stale):
        sheets.change_character(ada, {"name": "Ida"}, str(ada.version))
    sheets.change_character(ada, {"sheet": {"bracer": True}})
    stored = Character.objects.get()
    assert (stored.name, stored.notes) == ("Ada", "Limps.")
    assert (stored.sheet["shield"], stored.sheet["bracer"]) == (True, True)


def test_a_character_who_was_deleted_meanwhile_is_not_found(ada):
    sheets.delete_character(Character.objects.get())
    with pytest.raises(Http404):
        sheets.save_character(ada, ada.read_sheet())


@pytest.mark.parametrize("ruleset", ["fallathan"])
def test_a_mount_keeps_its_rider_unless_the_change_names_one(campaign, ada):
    mount = sheets.change_mount(Mount(campaign=campaign, sheet={}), {"rider": ada.pk})
    assert sheets.change_mount(mount, {"sheet": {"name": "Ash"}}, str(mount.version)).rider == ada
    with pytest.raises(Stale):
        sheets.change_mount(mount, {"rider": None}, str(mount.version))
    sheets.change_mount(mount, {"rider": None})
    assert (Character.objects.get().mount, str(Mount.objects.get())) == (None, "Ash")


def test_a_proposal_is_accepted_once_over_the_sheet_as_it_now_is(player, ada):
    proposal = proposals.propose(
        player.link, ada, "Ada", ada.read_sheet().model_copy(update={"shield": True})
    )
    seen = proposals.revision(proposal)
    sheets.change_character(ada, {"sheet": {"bracer": True}})
    with pytest.raises(Stale):
        proposals.accept_proposal(proposal, "Ada", {}, seen)
    sheet = proposals.accept_proposal(proposal, "Ada", {"armed": "good"}).sheet
    assert (sheet["shield"], sheet["bracer"], sheet["armed"]) == (True, True, "good")
    assert not Proposal.objects.exists()
    with pytest.raises(Stale, match="settled"):
        proposals.accept_proposal(proposal, "Ada", {})


def test_only_its_holder_revokes_a_token(user, outsider):
    tokens.issue(user, "Bot")
    pk = tokens.held_by(user).get().pk
    tokens.revoke(outsider, pk)
    assert tokens.held_by(user).exists()
    tokens.revoke(user, pk)
    assert not tokens.held_by(user).exists()

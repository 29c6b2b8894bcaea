"""A campaign's life, through the API alone."""

from datetime import timedelta

import pytest
from django.utils import timezone

from combat.forums import FORMATS
from combat.models import ForecastTurn
from core.messages import LANGUAGES
from rules.engine import proof
from tests.api.client import Caller, named, strike


def play(as_gm, at, *declarations):
    for declaration in declarations:
        as_gm.post(f"{at}declarations/", declaration)
    as_gm.post(f"{at}resolve/")
    return as_gm.post(f"{at}publish/")


def test_a_fight_from_its_set_up_to_kept_wounds_and_back(as_gm, campaign, ada):
    at = f"fights/{as_gm.post(f'campaigns/{campaign.pk}/fights/', {'name': 'Duel'})['id']}/"
    as_gm.post(f"{at}combatants/", {"characters": [ada.pk], "side": "Guards"})
    as_gm.post(f"{at}combatants/", {"name": "Orc", "side": "Orcs", "count": 2, "sheet": {"speed": "good"}})
    _, first, second = as_gm.get(f"{at}setup/")["seats"]
    as_gm("DELETE", f"{at}setup/seats/{second['key']}/")
    setup = as_gm("PATCH", f"{at}setup/seats/{first['key']}/", {"name": "Ugo", "sheet": {"shield": True}})
    assert [(one["name"], one["sheet"]["speed"], one["sheet"]["shield"]) for one in setup["seats"]] == [
        ("Ada", "average", False),
        ("Ugo", "good", True),
    ]
    assert as_gm.post(f"{at}start/")["waiting"] == ["Ada", "Ugo"]
    as_gm.post(f"{at}declarations/attack/", {"names": ["Ugo"], "target": "Ada"})
    rulable = as_gm.post(f"{at}resolve/")["lines"][0]["rulable"]
    ruling = rulable["ruling"] | {"result": "hit", "harm": 3, "reason": "Agreed on the forum"}
    as_gm.post(f"{at}steps/?seen={rulable['revision']}", ruling)
    as_gm.post(f"{at}publish/")
    assert as_gm.get(f"{at}rounds/1/")["lines"][0]["harm"] == 3
    assert "Agreed on the forum" in [each["reason"] for each in as_gm.get(f"{at}interventions/")["results"]]

    losses = as_gm.get(f"{at}losses/")
    ending = {"keep": [loss["key"] for loss in losses["losses"]], "narration": "Dusk falls"}
    assert as_gm.post(f"{at}end/?seen={losses['revision']}", ending)["status"] == "finished"
    assert [wound["severity"] for wound in as_gm.get(f"characters/{ada.pk}/")["sheet"]["wounds"]] == [3]
    as_gm("PUT", f"{at}rounds/2/narration/", {"narration": "Night falls"})
    assert "Night falls" in as_gm.get(f"{at}rounds/2/post/")["parts"][0]

    end = as_gm.get(f"{at}history/?undoable=true")["results"][0]
    assert as_gm.post(f"{at}undo/", {"back_to": end["id"], "newest": end["id"]})["status"] == "running"
    assert as_gm.get(f"characters/{ada.pk}/")["sheet"]["wounds"] == []
    assert as_gm.get(f"{at}history/")["results"][0]["reverts"] == end["id"]


def test_declarations_are_copied_ordered_repeated_and_withdrawn(as_gm, as_player, at):
    as_gm.post(f"{at}declarations/?also=Bandit 2", strike("Bandit 1", "Bor"))
    as_player.post(f"{at}declarations/", strike("Ada", "Bandit 1"))
    ordered = as_gm.post(f"{at}declarations/order/", {"names": ["Ada"]})
    assert (ordered["order"], ordered["waiting"]) == (["Ada", "Bandit 1", "Bandit 2"], ["Bor"])
    assert as_player.post(f"{at}declarations/withdraw/", {"who": "Ada"})["order"] == []
    play(as_gm, at, {"who": "Ada", "actions": [{"do": "other", "name": "Shout"}]})
    again = as_player.post(f"{at}declarations/repeat/", {"names": ["Ada"]})
    assert named("Ada", again)["declaration"]["actions"][0]["name"] == "Shout"


def test_a_late_player_gets_in_only_when_admitted(as_gm, as_player, at):
    as_gm.post(f"{at}resolve/")
    assert as_player.post(f"{at}declarations/", strike("Ada", "Bor"), 409)["current"]["locked"]
    as_gm.post(f"{at}admit/", {"who": "Ada"})
    as_player.post(f"{at}declarations/", strike("Ada", "Bor"))


def test_a_stale_declaration_is_refused_with_the_current_one(as_gm, as_player, at):
    seen = named("Ada", as_player.get(at))["revisions"]["declaration"]
    as_gm.post(f"{at}declarations/", strike("Ada", "Bandit 1"))
    error = as_player.post(f"{at}declarations/?seen={seen}", strike("Ada", "Bandit 2"), 409)
    current = named("Ada", error["current"])
    assert current["declaration"]["actions"][0]["target"] == "Bandit 1"
    as_player.post(f"{at}declarations/?seen={current['revisions']['declaration']}", strike("Ada", "Bandit 2"))


def test_a_draft_that_has_changed_is_not_published(as_gm, at):
    seen = as_gm.post(f"{at}resolve/")["revision"]
    as_gm.post(f"{at}declarations/", strike("Ada", "Bandit 1"))
    current = as_gm.post(f"{at}publish/?seen={seen}", status=409)["current"]
    assert current["lines"][0]["who"] == "Ada"
    assert [as_gm.post(f"{at}publish/?seen={current['revision']}")["round"] for _ in range(2)] == [2, 2]


@pytest.mark.parametrize(
    ("method", "path", "first", "second"),
    [
        ("PATCH", "campaigns/{campaign}/", {"name": "A"}, {"name": "B"}),
        ("PATCH", "characters/{ada}/", {"name": "A"}, {"name": "B"}),
        ("PATCH", "fights/{fight}/", {"deadline": "2030-01-01T20:00:00+01:00"}, {"name": "B"}),
        ("PUT", "fights/{fight}/rounds/0/narration/", {"narration": "A"}, {"narration": "B"}),
    ],
)
def test_a_stale_edit_is_refused_with_the_thing_as_it_stands(
    method, path, first, second, as_gm, campaign, ada, fight
):
    path = path.format(campaign=campaign.pk, ada=ada.pk, fight=fight.pk)
    before = as_gm.get(path)
    seen = before.get("revision") or before["revisions"]["settings"]
    changed = as_gm(method, f"{path}?seen={seen}", first)
    assert as_gm(method, f"{path}?seen={seen}", second, 409)["current"] == changed == as_gm.get(path)


def test_posts_come_in_every_format_and_language(as_gm, as_moderator, at):
    play(as_gm, at, strike("Ada", "Bandit 1"))
    as_gm("PUT", f"{at}rounds/1/narration/", {"narration": "Rain. " * 200})
    for markup in FORMATS:
        for language in LANGUAGES:
            post = as_moderator.get(f"{at}rounds/1/post/?format={markup}&language={language}&limit=600")
            assert (post["format"], post["language"]) == (markup, language)
            assert len(post["parts"]) > 2
            assert all(len(part) <= 600 for part in post["parts"])


def test_the_dice_record_checks_against_the_fingerprint_announced(as_gm, as_player, at):
    announced = as_player.get(at)["fingerprint"]
    play(as_gm, at, strike("Ada", "Bandit 1"))
    verdict = proof.verify(as_player.get(f"{at}rounds/1/dice/"), announced)
    assert verdict.ok
    assert verdict.checked >= 2


def test_a_proposal_changes_only_what_the_player_changed(as_gm, as_player, campaign, ada):
    asked = {"character": ada.pk, "sheet": {"speed": "good"}}
    proposal = as_player.post(f"campaigns/{campaign.pk}/proposals/", asked)
    as_gm("PATCH", f"characters/{ada.pk}/", {"sheet": {"shield": True}})
    as_gm.post(f"proposals/{proposal['id']}/accept/?seen={proposal['revision']}", status=409)
    sheet = as_gm.post(f"proposals/{proposal['id']}/accept/")["sheet"]
    assert (sheet["speed"], sheet["shield"]) == ("good", True)


@pytest.mark.parametrize("ruleset", ["fallathan"])
def test_a_mount_changes_riders(as_gm, campaign, ada, bor):
    mount = as_gm.post(f"campaigns/{campaign.pk}/mounts/", {"rider": ada.pk, "sheet": {"name": "Ash"}})
    assert as_gm("PATCH", f"mounts/{mount['id']}/", {"sheet": {"name": "Oak"}})["rider"] == ada.pk
    as_gm("PATCH", f"mounts/{mount['id']}/", {"rider": bor.pk})
    sheets = [each["sheet"] for each in as_gm.get(f"campaigns/{campaign.pk}/characters/")["results"]]
    assert [sheet["mount"] and sheet["mount"]["name"] for sheet in sheets] == [None, "Oak"]


def test_an_id_in_a_body_must_be_of_the_same_campaign(outsider, ada, player):
    other = Caller(outsider)
    home = f"campaigns/{other.post('campaigns/', {'name': 'Mine', 'ruleset': 'fallathan'})['id']}/"
    at = f"fights/{other.post(f'{home}fights/', {'name': 'Raid'})['id']}/"
    for path, body in {
        f"{home}characters/": {"name": "Spy", "player": player.link.pk},
        f"{home}mounts/": {"rider": ada.pk},
        f"{home}links/": {"name": "Spy", "role": "player", "characters": [ada.pk]},
        f"{at}combatants/": {"side": "Mine", "characters": [ada.pk]},
    }.items():
        assert other.post(path, body, 422)["problems"][0]["message"] == "Nothing here has that id."


def test_a_co_gm_cannot_delete_the_campaign(as_gm, outsider, campaign):
    invitation = as_gm.post(f"campaigns/{campaign.pk}/links/", {"role": "gm", "name": "Otto"})
    co_gm = Caller(outsider)
    assert co_gm.post("invitations/accept/", {"url": invitation["url"]}) == {"campaign": campaign.pk}
    co_gm.post("invitations/accept/", {"url": invitation["url"]}, 422)
    co_gm("DELETE", f"campaigns/{campaign.pk}/", status=403)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_roster_moves_to_another_campaign(as_gm, campaign, ada, bor, kind):
    roster = as_gm.send("GET", f"campaigns/{campaign.pk}/roster/?format={kind}").content
    home = f"campaigns/{as_gm.post('campaigns/', {'name': 'Sequel', 'ruleset': 'segments'})['id']}/"
    preview = as_gm.post(f"{home}roster/preview/", roster)
    assert [each["name"] for each in preview["new"]] == ["Ada", "Bor"]
    assert as_gm.get(f"{home}characters/")["count"] == 0
    assert as_gm.post(f"{home}roster/?seen={preview['revision']}", roster)["added"] == 2


def test_a_script_starts_a_fight_with_the_same_results(as_gm, campaign, at):
    play(as_gm, at, strike("Ada", "Bandit 1"))
    copy = as_gm.post(f"campaigns/{campaign.pk}/scripts/", as_gm.get(f"{at}script/"))
    assert as_gm.get(f"fights/{copy['id']}/rounds/1/")["lines"] == as_gm.get(f"{at}rounds/1/")["lines"]


def test_a_forecast_takes_a_what_if_and_waits_its_turn(as_gm, at, user):
    horde = {"counts": {named("Bandit 1", as_gm.get(at))["key"]: 8}, "runs": 10}
    forecast = as_gm.post(f"{at}forecast/", horde)
    assert len(forecast["down"]) == 11
    assert forecast["wins"]["Bandits"]["count"] > forecast["wins"]["Guards"]["count"]
    ForecastTurn.objects.create(user=user, until=timezone.now() + timedelta(minutes=1))
    assert as_gm.post(f"{at}forecast/", horde, 429)["code"] == "throttled"


def test_publishing_does_not_replace_a_narration_unseen(as_gm, at):
    seen = as_gm.get(at)["revisions"]["narration"]
    as_gm("PUT", f"{at}rounds/1/narration/", {"narration": "Rain."})
    as_gm.post(f"{at}resolve/")
    error = as_gm.post(f"{at}publish/", {"narration": "Sun.", "narration_seen": seen}, 409)
    assert error["current"]["narration"] == "Rain."


def test_someone_who_has_left_has_no_preview(as_gm, as_player, at):
    as_gm.post(f"{at}steps/", {"gm": "leave", "who": "Ada"})
    error = as_player.post(f"{at}declarations/preview/", strike("Ada", "Bor"), 422)
    assert error["message"] == "who: Ada has left the fight."


def test_the_rules_and_the_charts_can_be_looked_up(as_gm, fight):
    at = f"fights/{fight.pk}/"
    cut = {"do": "melee", "target": "Bandit 1", "dice": {"attack": [10, 10], "defence": [1, 1]}}
    play(as_gm, at, {"who": "Ada", "actions": [cut]})
    ada, _bor, bandit, _other = as_gm.get(f"{at}charts/")["results"]
    assert (ada["attacks"], ada["hits"], ada["expected"]) == (1, 1, pytest.approx(253 / 720))
    assert [point["value"] for point in bandit["meters"]["Wounds"]] == [0, 4]
    rules = {rule["key"]: rule for rule in as_gm.get(f"{at}rules/")["results"]}
    assert {part["origin"] for part in rules["wounds"]["parts"]} >= {"original", "ruling"}


def test_a_pasted_sheet_is_read_without_being_stored(as_gm, campaign):
    read = as_gm.post(f"campaigns/{campaign.pk}/roster/read/", "Név: Ede\nErő: jó".encode())
    assert (read["name"], read["sheet"]) == ("Ede", {"strength": "good"})
    assert not campaign.characters.filter(name="Ede").exists()


def test_a_posts_doubtful_lines_come_as_warnings(as_gm, campaign, ada):
    post = "### Bendegúz\nErő: óriási\nVért: láncing\n\nKaszt: orgyilkos\nNév: ada".encode()
    done = as_gm.post(f"campaigns/{campaign.pk}/roster/", post)
    sheets = {one.name: one.sheet for one in campaign.characters.all()}
    assert (sheets["Bendegúz"]["armour"], sheets["ada"]["character_class"]) == ("light", "orgyilkos")
    for words in ('"óriási" is not understood', '"láncing" is read as', 'new character, not as "Ada"'):
        assert any(words in warning for warning in done["warnings"])

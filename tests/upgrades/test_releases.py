"""What a release stored opens whole today. make.py says how a release is recorded.

These tests use only routes and commands, so that they outlive any change to the code behind them.
"""

import base64
import json
import re
import runpy
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client

from tests.upgrades.facts import ANYTHING, HOST, Comparison, content_of, encoded

MANAGE = Path(__file__).parents[2] / "manage.py"
# A restored campaign's rows have new ids.
ROW_IDS = ("id", "campaign", "character", "reverts", "rider", "mount_id", "player")


class Site:
    """Today's code, asked what the release was asked."""

    def __init__(self, release):
        self.client, self.account = Client(headers={"Host": HOST}), release["account"]
        self.names = release["names"]

    def send(self, method, path, body=None, headers=None):
        return self.client.generic(method, path, encoded(body), "application/json", headers=headers)

    def api(self, path, body=None):
        headers = {"Authorization": f"Bearer {self.account['token']}"}
        reply = self.send("GET" if body is None else "POST", f"/api/v1/{path}", body, headers)
        assert reply.status_code < 300, reply.content
        return content_of(reply)

    def answers_as_before(self, exchanges, ignored=()):
        assert exchanges
        comparison, faults = Comparison(self.names, ignored), []
        for old in exchanges:
            reply = self.send(old["method"], old["path"], old["body"], old["headers"])
            where = f"{old['method']} {old['path']} {old['role']}".strip()
            if reply.status_code != old["status"]:
                faults.append(f"{where}: {old['status']} became {reply.status_code}: {reply.content[:200]}")
            else:
                faults += comparison.differences(old["reply"], content_of(reply), where)
        fail_on(faults)

    def answers_each_as_before(self, visits):
        """Each visit starts from the data as it was upgraded."""
        for exchanges in visits:
            with transaction.atomic():
                self.answers_as_before(exchanges)
                transaction.set_rollback(True)

    def restores_as_before(self, file, exchanges):
        campaign = self.api("campaigns/restore/", file)["id"]
        fights = {
            fight["name"]: fight["id"] for fight in self.api(f"campaigns/{campaign}/fights/")["results"]
        }
        listed = next(each["reply"]["results"] for each in exchanges if each["path"].endswith("/fights/"))
        moved = {f"fights/{old['id']}/": f"fights/{fights[old['name']]}/" for old in listed}
        moved[f"campaigns/{listed[0]['campaign']}/"] = f"campaigns/{campaign}/"
        self.answers_as_before(
            [
                old | {"path": re.sub(r"\w+/\d+/", lambda at: moved.get(at[0], at[0]), old["path"])}
                for old in exchanges
            ],
            ROW_IDS,
        )


def fail_on(faults):
    if faults := list(faults):
        pytest.fail("\n".join([f"{len(faults)} differences from the release:", *faults[:25]]), pytrace=False)


@pytest.fixture
def site(release, upgraded):
    return Site(release)


@pytest.fixture
def roundpost(tmp_path, monkeypatch, capsys):
    """Runs a command on a JSON file and returns what it printed. A process for each would take too long."""

    def run(command, content, *options):
        file = tmp_path / "given.json"
        file.write_text(json.dumps(content))
        monkeypatch.setattr("sys.argv", ["roundpost", command, str(file), *options])
        with pytest.raises(SystemExit) as ended:
            runpy.run_path(str(MANAGE), run_name="__main__")
        printed = capsys.readouterr()
        assert ended.value.code == 0, printed
        return printed.out

    return run


def test_gms_players_and_moderators_are_shown_the_same_facts(site, release):
    site.answers_each_as_before(release["stored"])


def test_a_request_from_before_the_upgrade_is_not_acted_on_again(site, release):
    site.answers_as_before(release["repeated"])


def test_open_and_waiting_rounds_are_published_with_the_same_dice(site, release):
    site.answers_each_as_before(release["played on"])


def test_everything_can_be_undone_and_played_again(site, release):
    site.answers_each_as_before(release["undone"])


def test_private_links_and_public_records_open(site, release):
    def on_the_same_fight(old):
        """A player's link opens on a fight that waits for them, and leads on to their others."""
        if not re.fullmatch(r"/p/[\w-]+/", old["path"]):
            return old
        name = old["reply"]["page"].partition(" · ")[0]
        other = re.search(f'href="([^"]+)">{name}</a>', site.send("GET", old["path"]).text)
        return old | {"path": other[1]} if other else old

    site.answers_as_before([*map(on_the_same_fight, release["pages"])])


def test_the_gm_signs_in_and_opens_every_campaign_and_fight(site, release):
    assert site.client.post("/login/", release["account"]).status_code == 302
    site.answers_as_before(release["pages of the GM"])


def test_dice_records_are_the_same_and_sound(site, release, roundpost):
    site.answers_as_before(release["dice"])
    for exchange in release["dice"]:
        roundpost("verify", exchange["reply"], "--fingerprint", exchange["reply"][-1]["fingerprint"])


def test_campaign_files_restore_to_the_same_facts(site, release):
    for kept in release["files"].values():
        site.restores_as_before(base64.b64decode(kept["file"]), kept["restored"])


def test_upgraded_campaigns_download_as_files_that_restore_to_the_same_facts(site, release):
    for campaign, kept in release["files"].items():
        site.restores_as_before(site.api(campaign + "file/"), kept["restored"])


def test_scripts_replay_to_the_same_results(release, roundpost):
    for fight, kept in release["scripts"].items():
        results = json.loads(roundpost("play", kept["script"], "--format", "json"))
        fail_on(Comparison(release["names"]).differences(kept["results"], results, fight))


def test_upgraded_fights_download_as_the_same_scripts_with_the_same_results(site, release, roundpost):
    for fight, kept in release["scripts"].items():
        script = site.api(fight + "script/")
        today = {"script": script, "results": json.loads(roundpost("play", script, "--format", "json"))}
        fail_on(Comparison(release["names"]).differences(kept, today, fight))


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ({"harm": 3}, {"harm": 3, "more": 1}, True),
        ({"harm": 3}, {"harm": 4}, False),
        ({"harm": None}, {}, False),
        ({"lines": [1, 2]}, {"lines": [1]}, False),
        ({"at": ANYTHING}, {"at": "noon"}, True),
        ({"text": "Ada hits Wolf 1"}, {"text": "Wolf 1 is hit by Ada"}, True),
        ({"text": "Ada hits Wolf 1"}, {"text": "Ada hits Wolf"}, False),
        ({"text": "Ada hits"}, {"text": "Ada hits 3f9c0a"}, False),
        ({"notices": ["Changed: Ada", "Re-rolled: Ada"]}, {"notices": ["Changed: Ada"]}, False),
        ({"marks": ["re-rolled"]}, {"marks": []}, False),
        ({"revisions": {"settings": "0123456789ab"}}, {"revisions": {"settings": "ba9876543210"}}, True),
        ({"revisions": {"declaration": "2.1"}}, {"revisions": {"declaration": "2.0"}}, False),
    ],
)
def test_the_comparison_lets_wording_change_but_not_facts(old, new, same):
    assert any(Comparison({"Ada", "Wolf", "Wolf 1", "3f9c0a"}).differences(old, new, "reply")) is not same

"""What the recorded release does not reach: wounds that were edited, or are in a fight under way."""

from combat.upgrades import format_3

CUT, NOTED, GASH = {"severity": 2, "note": ""}, {"severity": 2, "note": "arm"}, {"severity": 4, "note": ""}


def test_a_kept_wound_stays_tied_to_its_ending_and_to_a_fight_under_way_whatever_its_note():
    sheets = {"ada": [{"wounds": [GASH]}, {"wounds": [GASH, CUT]}]}
    ending = {"kind": "end", "at": "2026-01-01T12:00:00Z", "reverts": None, "data": {"sheets": sheets}}
    ada = {"key": "ada", "mount": None, "sheet": {"wounds": [GASH, NOTED]}}
    fights = [{"name": "The ford", "entries": [ending]}]
    format_3.upgrade_campaign({"house_rules": {}, "mounts": [], "characters": [ada], "fights": fights})
    assert [(each["change"], each["ending"]) for each in ada["kept"]] == [
        (GASH, ""),
        (NOTED, ending["data"]["key"]),
    ]

    condition = {"carried": [GASH, CUT], "wounds": [NOTED]}
    combatant = {"id": "one", "character": "ada", "sheet": {"wounds": [GASH, CUT]}}
    state = {"combatants": [combatant], "conditions": {"one": condition}}
    format_3.upgrade_fight({"entries": [], "rounds": [{"publications": [{"state": state}]}]})
    gash, cut = (each["key"] for each in ada["kept"])
    assert [(each["key"], each["place"]) for each in condition["carried"]] == [(gash, None), (cut, 0)]

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from core.errors import Refusal
from rules.engine import proof
from rules.engine.dice import KeyedDice, fingerprint
from tests.combat.forums.fights import cases, duel, reports, strike

ROOT = Path(__file__).parents[3]


def record_of(data):
    opening, first = reports(data)[:2]
    scenes = {1: first.scene, 0: opening.scene}
    return json.loads(
        json.dumps(proof.record(1, proof.Commitment(first.secret, opening.next_fingerprint), scenes))
    )


@pytest.fixture
def record():
    round_one = [strike("Ada", "Bor"), strike("Bor", "Ada", {"attack": [3]})]
    return record_of(duel(round_one, options={"order": "initiative"}))


def alter(record):
    roll = next(roll for roll in record["rolls"] if roll["entered"])
    roll["faces"][1] = roll["faces"][1] % 6 + 1
    return roll


def test_a_true_record_is_sound(record):
    verdict = proof.verify(record)
    assert (verdict.ok, verdict.checked, verdict.entered) == (True, 9, 1)
    assert [roll["number"] for roll in record["rolls"]] == ["0.1", "0.2", "1.1", "1.2", "1.3", "1.4"]


@pytest.mark.parametrize("veiled", [False, True])
def test_every_worked_example_leaves_a_sound_record(veiled):
    checked = 0
    for case in cases():
        case["combatants"][0]["veiled"] = veiled
        for item in (item for items in case["rounds"] for item in items):
            for action in item.get("actions", ()):
                action.pop("dice", None)
        for report in reports(case):
            secret, scenes = report.secret, {report.number: report.scene}
            verdict = proof.verify(
                proof.record(report.number or 1, proof.Commitment(secret, fingerprint(secret)), scenes)
            )
            assert verdict.ok
            checked += verdict.checked
    assert checked > 50


def test_a_draw_from_a_secret_range_is_checked_as_a_d1000():
    blow = {"do": "attack", "target": "Bor", "dice": {"hit": [100]}}
    data = duel([{"who": "Ada", "actions": [blow]}], ruleset="fallathan")
    for veiled in (False, True):
        data["combatants"][0]["veiled"] = veiled
        record = record_of(data)
        (damage,) = (roll for roll in record["rolls"] if roll["purpose"] == "damage")
        assert ((damage["low"], damage["sides"]) == (1, 1000)) == veiled
        assert proof.verify(record).ok


def test_an_altered_face_is_named(record):
    roll = alter(record)
    (problem,) = proof.verify(record).problems
    assert str(problem).startswith(f"Roll {roll['number']}, die 2: the record says {roll['faces'][1]}")


def test_another_secret_does_not_match_the_fingerprint(record):
    assert "fingerprint" in str(proof.verify({**record, "secret": "0" * 32}).problems[0])


def test_a_wholly_forged_record_fails_against_the_forums_fingerprint(record):
    forged = {**record, "secret": "0" * 32, "fingerprint": fingerprint("0" * 32), "rolls": []}
    assert proof.verify(forged).ok
    assert not proof.verify(forged, record["fingerprint"]).ok


def test_a_fingerprint_may_be_pasted_as_a_forum_shows_it(record):
    whole = record["fingerprint"]
    for pasted in (
        f" {whole.upper()}\n",
        f"{whole[:12]}…",
        f"{whole[:20]}\u2060{whole[20:40]} {whole[40:]}",
        f"Fingerprint of round 1: {whole}",
    ):
        assert proof.verify(record, pasted).ok
    for pasted in (whole[:7], "…", "no idea", whole + "0", record["secret"]):
        assert not proof.verify(record, pasted).ok


def test_a_hidden_combatants_rolls_are_left_out():
    spy = {"name": "Spy", "side": "spies", "npc": True, "hidden": True}
    options = {"order": "initiative"}
    assert record_of(duel([], others=[spy], options=options)) == record_of(duel([], options=options))


@pytest.mark.parametrize(
    "change", [{"version": 3}, {"links": 0}, {"secret": 5}, {"rolls": [{}]}, {"rolls": None}]
)
def test_what_is_no_record_is_refused(record, change):
    with pytest.raises(Refusal, match=next(iter(change))):
        proof.verify({**record, **change})


def checked_by_the_docs(record, given, folder):
    (checker,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/dice.md").read_text("utf-8"), re.S)
    (folder / "record.json").write_text(json.dumps(record))
    command = [sys.executable, "-I", "-S", "-c", checker, folder / "record.json", given]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_checker_in_the_docs_agrees(record, tmp_path):
    assert checked_by_the_docs(record, record["fingerprint"], tmp_path).returncode == 0
    assert checked_by_the_docs(record, "0" * 64, tmp_path).returncode == 1
    roll = alter(record)
    result = checked_by_the_docs(record, record["fingerprint"], tmp_path)
    assert result.returncode == 1
    assert f"Roll {roll['number']}, die 2" in result.stderr


def is_even(draws, outcomes):
    """Pearson's test, at about one false alarm in 10,000 (by the Wilson-Hilferty approximation)."""
    counts, expected, freedom = Counter(draws), len(draws) / len(outcomes), len(outcomes) - 1
    statistic = sum((counts[outcome] - expected) ** 2 / expected for outcome in outcomes)
    critical = freedom * (1 - 2 / (9 * freedom) + 3.72 * (2 / (9 * freedom)) ** 0.5) ** 3
    return set(counts) == set(outcomes) and statistic < critical


@pytest.mark.parametrize("sides", [2, 6, 10, 100, 1000])
def test_every_face_is_as_likely_as_any_other(sides):
    dice = KeyedDice("0123456789abcdef" * 2)
    assert is_even([dice.face(f"ada/{n}.1/hit/1", sides) for n in range(30_000)], range(1, sides + 1))


def test_two_dice_of_a_roll_are_independent_across_secrets():
    rounds = (KeyedDice(f"{n:032x}") for n in range(20_000))
    pairs = [(dice.face("ada/1.1/attack/1", 6), dice.face("ada/1.1/attack/2", 6)) for dice in rounds]
    assert is_even(pairs, [(first, second) for first in range(1, 7) for second in range(1, 7)])


def test_the_test_for_bias_notices_a_byte_taken_modulo_the_sides():
    dice = KeyedDice("0123456789abcdef" * 2)
    assert not is_even([dice.face(str(n), 256) % 100 for n in range(30_000)], range(100))

import json

import pytest

from config.commands import verify
from rules.engine import proof
from rules.engine.dice import fingerprint
from tests.combat.forums.fights import brawl, reports


@pytest.fixture
def records():
    return [
        proof.record(
            each.number, proof.Commitment(each.secret, fingerprint(each.secret)), {each.number: each.scene}
        )
        for each in reports(brawl(2, 2))[1:]
    ]


@pytest.fixture
def run(tmp_path, capsys):
    def run(data, *flags):
        (tmp_path / "dice.json").write_text(data if isinstance(data, str) else json.dumps(data))
        return verify.main([str(tmp_path / "dice.json"), *flags]), "".join(capsys.readouterr())

    return run


def test_one_record_or_a_list_is_checked(run, records):
    assert run(records[0]) == (0, "Round 1 is sound. Dice checked: 8. Entered by hand, so not checked: 0.\n")
    code, said = run(records)
    assert (code, said.count("is sound")) == (0, 2)


def test_an_altered_face_is_named(run, records):
    records[1]["rolls"][2]["faces"][0] += 1
    code, said = run(records)
    assert code == 1
    assert "Round 2 has been altered.\n  Roll 2.3, die 1" in said


def test_the_forums_fingerprint_must_be_that_of_a_round(run, records):
    second = records[1]["fingerprint"]
    code, said = run(records, "--fingerprint", second[:16])
    assert code == 0
    assert "that of round 2" in said
    code, said = run(records[0], "--fingerprint", second)
    assert code == 1
    assert "is sound" not in said
    assert run(records, "--fingerprint", "abc")[0] == 2


@pytest.mark.parametrize("data", ["{", "[]", "[1]", "{}", "null", "[" * 100_000], ids=lambda data: data[:4])
def test_what_is_no_record_exits_2_with_one_message(run, data):
    code, said = run(data)
    assert (code, said.count("\n")) == (2, 1)

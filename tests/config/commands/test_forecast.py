import json
import sys

import pytest

from config.commands.forecast import main
from rules.engine import forecast
from tests.rules.fights import CLEAN, attack, document, post


@pytest.fixture
def command(tmp_path, capsys):
    def run(data, *flags):
        path = tmp_path / "fight.json"
        path.write_text(json.dumps(data))
        return main([str(path), *flags]), *capsys.readouterr()

    return run


def test_json_gives_each_sides_share_and_the_seed_fixes_it(command):
    flags = ("--runs", "50", "--format", "json")
    code, out, err = command(document(), *flags)
    data = json.loads(out)
    assert (code, err, data["runs"], list(data["wins"])) == (0, "", 50, ["guards", "thieves"])
    assert sum(data["wins"].values()) + data["draws"] + data["stalemates"] == pytest.approx(1)
    assert command(document(), *flags)[1] == out
    assert json.loads(command(document(), *flags, "--seed", "1")[1])["lengths"] != data["lengths"]


def test_it_starts_where_the_script_ends(command):
    _code, out, _err = command(document([post("Ada", attack(dice=CLEAN, severity=7))]), "--runs", "20")
    rows = [" ".join(line.split()) for line in out.splitlines()]
    assert "Won by guards 100.0% 83.9% to 100.0%" in rows
    assert "Bor 100.0% 100.0%" in rows


def test_a_script_with_no_rounds_rolls_initiative_in_every_run(command):
    frail = {"start": {"wounds": 6}}
    data = document(ada=frail, bor=frail, options={"order": "initiative"})
    assert json.loads(command(data, "--format", "json")[1])["wins"]["guards"] == pytest.approx(0.5, abs=0.05)


def test_a_terminal_gets_a_progress_bar_that_is_wiped(command, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _code, out, err = command(document(), "--runs", "5")
    assert "] 0/5" in err
    assert err.endswith("\r\x1b[K")
    assert "\r" not in out


def test_an_interruption_prints_the_result_so_far(command, monkeypatch):
    real = forecast.run

    def interrupted(*start, first, seed, **_rest):
        if first:
            raise KeyboardInterrupt
        return real(*start, first=first, seed=seed, runs=3)

    monkeypatch.setattr(forecast, "run", interrupted)
    code, out, _err = command(document(), "--format", "json")
    assert (code, json.loads(out)["runs"]) == (130, 3)


def test_a_bad_script_or_a_missing_file_exits_2_with_one_message(command, tmp_path, capsys):
    assert command(document([post("Cid")])) == (2, "", 'rounds[0][0].who: no combatant is called "Cid"\n')
    assert main([str(tmp_path / "absent.json")]) == 2
    assert "absent.json: No such file" in capsys.readouterr().err


@pytest.mark.parametrize("runs", ["0", "many", "1000001"])
def test_a_bad_number_of_runs_is_refused(command, runs, capsys):
    with pytest.raises(SystemExit, match="2"):
        command(document(), "--runs", runs)
    assert "from 1 to 1000000" in capsys.readouterr().err

import json
import subprocess
import sys

from config.cli import main
from tests.characters.importing.samples import IN_ROSTER, ROSTER


def run(tmp_path, text):
    (file := tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    return main(["sheets", str(file), "--ruleset", "fallathan"])


def test_sheets_go_to_standard_output_and_warnings_to_standard_error(tmp_path, capsys):
    assert run(tmp_path, "Our party\n" + ROSTER) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out) == [{"name": name, "sheet": sheet} for name, sheet in IN_ROSTER.items()]
    assert 'Row 1: Ignored: "Our party".' in printed.err
    assert "Győző: Not given, so left at the default: Mount." in printed.err


def test_an_impossible_value_exits_2_with_its_place(tmp_path, capsys):
    assert run(tmp_path, "name,riding\nAda,11") == 2
    assert capsys.readouterr() == ("", "Row 2, column B (riding): This must be at most 10.\n")


def test_what_only_house_rules_could_allow_is_a_warning(tmp_path, capsys):
    assert run(tmp_path, "name,mount species\nAda,wolf") == 0
    assert 'no species called "wolf"' in capsys.readouterr().err


def test_the_command_needs_no_django():
    code = "import sys, config.commands.sheets; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_posts_guesses_and_unread_lines_are_warnings(tmp_path, capsys):
    assert run(tmp_path, "Imię: Iga\nBroń: miecz\nJeździectwo: 11") == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out) == [{"name": "Iga", "sheet": {"weapon": "one_handed"}}]
    assert printed.err.splitlines()[:2] == [
        'Line 2 (Weapon): "miecz" is read as: one-handed weapon.',
        "Line 3 (Riding): This must be at most 10. It is left out.",
    ]

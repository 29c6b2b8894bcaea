import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from combat.forums import FORMATS
from config.commands import play
from rules.engine.script import MAX_BYTES
from tests.combat.forums.fights import brawl, duel, strike
from tests.combat.forums.forums import counted

ROOT = Path(__file__).parents[3]
PROGRAM = "import sys; from config.commands.play import main; code = main(sys.argv[1:]); "
PROGRAM += "assert 'django' not in sys.modules; sys.exit(code)"


@pytest.fixture
def run(tmp_path, capsys):
    def run(data, *flags):
        file = tmp_path / "fight.json"
        file.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
        return play.main([str(file), *flags]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("format", FORMATS)
def test_each_round_is_a_post(run, format):
    code, out, err = run(duel([strike("Ada", "Bor")], [], narration=["Rain\ffalls"]), "--format", format)
    first, second = out.split("\f")
    assert (code, err) == (0, "")
    assert "Round 1" in first
    assert "Rain" in first
    assert "Round 2" in second


def test_post_by_post_each_move_is_a_post_with_the_secret_that_rolled_it(run):
    secrets = ["a" * 32, "b" * 32]
    data = duel([strike("Ada", "Bor"), {"who": "Bor"}], options={"pace": "posts"}, secrets=secrets)
    posts = run(data)[1].split("\f")
    assert [[secret in post for secret in secrets] for post in posts] == [[True, False], [False, True]]
    assert all("Round 1" in post for post in posts)


def test_parts_are_parted_like_posts(run):
    parts = run(brawl(30, 1), "--format", "discord", "--working")[1].split("\f")
    assert len(parts) > 2
    assert max(map(len, parts)) <= 2000


@pytest.mark.parametrize("format", ["smf", "discord"])
def test_a_part_fits_the_forum_with_the_line_break_that_ends_it(run, format):
    # With nowhere better to split it, one long word fills a part to the brim.
    story = "\n".join(["a" * 49] * 40 + ["a" * 17_950])
    parts = run(duel([], narration=[story]), "--format", format)[1].split("\f")
    assert len(parts) > 1
    assert all(part.endswith("\n") and not part.endswith("\n\n") for part in parts)
    assert max(counted(part, format) for part in parts) <= FORMATS[format].limit


def test_json_is_the_gms_view(run):
    spy = {"name": "Spy", "side": "spies", "hidden": True}
    data = duel([strike("Ada", "Bor")], others=[spy])
    (only,) = json.loads(run(data, "--format", "json")[1])["rounds"]
    assert only["attacks"][0]["who"] == "Ada"
    assert "Spy" in only["combatants"]
    assert "Spy" not in run(data)[1]


def test_the_same_seed_rolls_the_same_dice(run):
    data = brawl(4, 2)
    assert run(data, "--seed", "0") == run(data, "--seed", "0") != run(data, "--seed", "1")
    assert run(data) != run(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (duel([], [strike("Ada", "Bob")]), 'rounds[1][0].actions[0].target: no combatant is called "Bob"'),
        (b"{", "This is not JSON"),
        (b" " * (MAX_BYTES + 1), "at most 5 MB"),
    ],
    ids=["stranger", "not JSON", "too large"],
)
def test_a_bad_script_prints_one_message_and_nothing_else(run, data, message):
    code, out, err = run(data)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_missing_file_is_named(tmp_path, capsys):
    assert play.main([str(tmp_path / "gone.json")]) == 2
    assert "gone.json cannot be read" in capsys.readouterr().err


def test_output_is_utf8_on_any_console_and_a_closed_pipe_is_no_error(tmp_path):
    (tmp_path / "fight.json").write_text(json.dumps(brawl(10, 100)))
    command = [sys.executable, "-c", PROGRAM, tmp_path / "fight.json"]
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=pipe, stderr=pipe) as process:
        assert "Őrző".encode() in process.stdout.read(500)
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_the_example_in_the_docs_plays(run):
    example = (ROOT / "docs/scripts.md").read_text("utf-8").split("```json\n")[1].split("```")[0]
    code, out, _err = run(example.encode())
    assert (code, out.count("\f")) == (0, 1)

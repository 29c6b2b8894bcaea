"""The `roundpost` command, run as an operator would run it."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import pytest
from django.core.management import call_command

from config.management.commands import serve
from tests.servers import ROOT, environment, listen, roundpost, serving_process
from tests.sweeps import first_then_swept


def sql(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def names(file):
    return [name for (name,) in sql(file, "SELECT name FROM auth_group")]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    data = tmp_path_factory.mktemp("installed")
    assert roundpost(data, "migrate").returncode == 0
    sql(data / "roundpost.sqlite3", "INSERT INTO auth_group (name) VALUES ('kept')")
    return data


@pytest.fixture
def data(installed, tmp_path):
    return shutil.copytree(installed, tmp_path / "data")


@pytest.fixture
def live(data):
    return data / "roundpost.sqlite3"


@pytest.mark.parametrize("arguments", [["--help"], ["play", "--help"]])
def test_file_commands_need_neither_django_nor_a_data_folder(tmp_path, arguments):
    command = [sys.executable, "-X", "importtime", ROOT / "manage.py", *arguments]
    done = subprocess.run(command, env=environment(tmp_path / "data"), capture_output=True, text=True)
    assert "usage: roundpost" in done.stdout
    assert " django\n" not in done.stderr
    assert not (tmp_path / "data").exists()


def test_a_wrong_setting_is_named_without_a_traceback(tmp_path):
    done = roundpost(tmp_path, "serve", ROUNDPOST_SIGNUP_OPEN="perhaps")
    assert done.returncode == 2
    assert done.stderr == "roundpost: ROUNDPOST_SIGNUP_OPEN must be yes or no, not 'perhaps'.\n"


@pytest.mark.sweep
def test_the_deployment_check_is_clean_given_an_https_address(data):
    arguments = ("check", "--deploy", "--fail-level", "WARNING")
    done = roundpost(data, *arguments, ROUNDPOST_PUBLIC_URL="https://fights.example.org")
    assert done.returncode == 0, done.stderr


def test_a_taken_port_is_explained(data):
    with listen("127.0.0.1", 0) as taken:
        done = roundpost(data, "serve", "--port", str(taken.getsockname()[1]))
    assert done.returncode == 1
    assert "is taken" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("workers", first_then_swept("1", "2"))
def test_a_first_start_serves_logs_no_link_and_stops_on_ctrl_c(tmp_path, workers):
    with serving_process(tmp_path, "--workers", workers, ROUNDPOST_ACCESS_LOG="yes") as server:
        assert httpx.get(f"{server.url}/healthz", timeout=30).text == "ok\n"
        assert httpx.get(f"{server.url}/w/s3cret/", timeout=30).status_code == 404
        os.killpg(server.pid, signal.SIGINT)
        assert server.wait(15) == 0
    log = server.log.read_text()
    assert "GET /w/[hidden]/" in log
    assert "s3cret" not in log
    assert "Traceback" not in log
    assert not (tmp_path / "backups").exists()


def test_a_backup_is_made_and_restored_while_the_server_runs(data, live, tmp_path):
    backup = tmp_path / "my backup?.sqlite3"
    with serving_process(data) as server:
        httpx.get(f"{server.url}/healthz", timeout=30)
        sql(live, "UPDATE auth_group SET name = 'only in the log'")
        assert roundpost(data, "backup", backup).returncode == 0
        sql(live, "UPDATE auth_group SET name = 'later'")
        assert roundpost(data, "restore", backup).returncode == 0
        assert httpx.get(f"{server.url}/healthz").status_code == 200
        assert names(live) == ["only in the log"]
    assert [names(copy) for copy in data.glob("backups/before-restore-*")] == [["later"]]


def test_a_backup_replaces_a_ruined_database(installed, data, live):
    live.write_bytes(b"ruined" * 1000)
    assert roundpost(data, "restore", installed / live.name).returncode == 0
    assert names(live) == ["kept"]


def test_an_upgrade_copies_the_database_first(data, live):
    sql(live, "DELETE FROM django_migrations WHERE app = 'sessions'")
    sql(live, "DROP TABLE django_session")
    assert roundpost(data, "migrate").returncode == 0
    (copy,) = data.glob("backups/before-upgrade-*")
    question = "SELECT count(*) FROM sqlite_master WHERE name = 'django_session'"
    assert (sql(copy, question), sql(live, question)) == ([(0,)], [(1,)])


def test_an_emptied_database_is_neither_backed_up_nor_served_in_silence(data, live, tmp_path):
    backup = shutil.copy(live, tmp_path / "backup")
    (data / "static").mkdir()
    live.write_bytes(b"")
    done = roundpost(data, "backup", backup)
    assert (done.returncode, "is empty" in done.stderr, names(backup)) == (1, True, ["kept"])
    with serving_process(data) as server:
        assert f"Warning: {live} is empty" in server.log.read_text()


@pytest.mark.parametrize("start", [0, 8192])
def test_a_damaged_database_is_named_with_its_remedy(data, live, start):
    with live.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 8192)
    done = roundpost(data, "serve", "--port", "0")
    (line,) = done.stderr.splitlines()
    assert (done.returncode, f"{live} is damaged" in line, "roundpost restore" in line) == (1, True, True)


def test_a_database_that_cannot_be_opened_is_named_with_its_remedy(data, live):
    live.unlink()
    live.mkdir()  # Unlike a folder's permissions, this stops root too.
    (line,) = roundpost(data, "serve", "--port", "0").stderr.splitlines()
    assert f"cannot use {live}" in line
    assert "right to write" in line


def test_the_move_between_databases_keeps_names_whatever_the_systems_encoding(
    installed, data, live, tmp_path
):
    joined = "2026-01-02 03:04:05.678901"
    sql(
        live,
        "INSERT INTO accounts_user (username, date_joined, password, first_name, last_name, email,"
        f" is_superuser, is_staff, is_active) VALUES ('Győző', '{joined}', '', '', '', '', 0, 0, 1)",
    )
    narrow = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    dump, new = tmp_path / "all.json", shutil.copytree(installed, tmp_path / "new")
    done = roundpost(
        data, "dumpdata", "accounts", "api", "characters", "combat", f"--output={dump}", **narrow
    )
    assert done.returncode == 0, done.stderr
    assert roundpost(new, "loaddata", dump, **narrow).returncode == 0
    assert sql(new / live.name, "SELECT username, CAST(date_joined AS text) FROM accounts_user") == [
        ("Győző", joined)
    ]


def test_where_workers_cannot_share_a_socket_one_process_serves(monkeypatch, capsys):
    started = []
    monkeypatch.setattr(serve, "SHARES_SOCKETS", False)
    monkeypatch.setattr(serve, "prepare", lambda: None)
    monkeypatch.setattr(serve, "answer_to", lambda host: None)
    monkeypatch.setattr(
        serve.uvicorn.Server, "run", lambda self, sockets: started.append(self.config.workers)
    )
    call_command("serve", port=0, workers=2)
    assert started == [1]
    assert "--workers is ignored" in capsys.readouterr().err

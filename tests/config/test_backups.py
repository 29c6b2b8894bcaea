import sqlite3
from contextlib import closing

import pytest
from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from accounts.models import User
from config import backups

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has pg_dump."),
]


def edit(statement):
    def spoil(file):
        with closing(sqlite3.connect(file, isolation_level=None)) as database:
            database.execute(statement)

    return spoil


def overwrite_a_page(file):
    with file.open("r+b") as opened:
        opened.seek(4096)
        opened.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.unlink(), "no file"),
        (lambda file: file.write_bytes(b""), "not a Roundpost database"),
        (lambda file: file.write_text("a forum post" * 100), "not a Roundpost database"),
        (lambda file: file.write_bytes(file.read_bytes()[:50_000]), "damaged"),
        (overwrite_a_page, "damaged"),
        (edit("DROP TABLE accounts_user"), "not a Roundpost database"),
        (edit("INSERT INTO django_migrations VALUES (NULL, 'combat', '9999_later', '')"), "newer Roundpost"),
    ],
)
def test_a_bad_backup_is_refused_with_nothing_changed(tmp_path, spoil, cause):
    file = tmp_path / "backup"
    backups.back_up(file)
    User.objects.create(username="since")
    spoil(file)
    with pytest.raises(CommandError, match=cause):
        backups.restore(file)
    assert User.objects.get().username == "since"


def test_a_backup_is_one_private_file_that_replaces_the_last(tmp_path):
    backups.back_up(tmp_path / "backup")
    backups.back_up(tmp_path / "backup")
    assert [file.stat().st_mode & 0o077 for file in tmp_path.iterdir()] == [0]


def test_a_backup_writes_over_nothing_else(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    causes = {notes: "not a backup", tmp_path: "folder", tmp_path / "a/b": "Cannot write"}
    for target, cause in (causes | {backups.live_file(): "the database itself"}).items():
        with pytest.raises(CommandError, match=cause):
            backups.back_up(target)
    assert notes.read_text() == "mine"


def test_only_the_newest_automatic_copies_are_kept():
    made = [backups.keep_copy("trial") for _ in range(backups.KEPT_COPIES + 2)]
    assert sorted(settings.DATA_DIR.glob("backups/trial-*")) == made[2:]

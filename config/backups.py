"""Copies of the SQLite database. SQLite's own backup call makes them safe while the server writes."""

import os
import sqlite3
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

KEPT_COPIES = 5
_SQLITE_HEADER = b"SQLite format 3\0"


class Damaged(CommandError):
    def __init__(self, file: Path, cause: object) -> None:
        super().__init__(f"{file} is damaged, or is not a Roundpost database ({cause}). Nothing was changed.")


def live_file() -> Path:
    if connection.vendor != "sqlite":
        raise CommandError("This installation uses PostgreSQL. Use pg_dump and pg_restore instead.")
    return Path(connection.settings_dict["NAME"]).resolve()


def back_up(target: Path) -> None:
    """Write a checked copy. An earlier backup there is replaced only once the new one is whole."""
    live = live_file()
    if not live.exists():
        raise CommandError(f"There is no database at {live}. Is ROUNDPOST_DATA set as it is for the server?")
    if target.resolve() == live:
        raise CommandError(f"{target} is the database itself. Name another file.")
    if target.is_dir():
        raise CommandError(f"{target} is a folder. Name a file in it.")
    try:
        if target.exists() and not _replaceable(target):
            raise CommandError(f"{target} exists and is not a backup. Name another file.")
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, "draft")
            _checked_copy(live, draft)
            os.replace(draft, target)
    except OSError as error:
        raise CommandError(f"Cannot write {target}: {error.strerror}.") from error


def keep_copy(occasion: str) -> Path:
    """An automatic copy in the data folder, where the newest few for each occasion are kept."""
    target = _copy_name(occasion)
    back_up(target)
    for old in sorted(target.parent.glob(f"{occasion}-*.sqlite3"))[:-KEPT_COPIES]:
        old.unlink()
    return target


def restore(backup: Path) -> Path | None:
    """Replace the database in one transaction. Returns where the one that it replaced was put."""
    live = live_file()
    if not backup.is_file():
        raise CommandError(f"There is no file at {backup}.")
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        draft = Path(scratch, "draft")
        _checked_copy(backup, draft)
        _check_version(draft, backup)
        replaced = _put_aside(live) if live.exists() else None
        try:
            _copy(draft, live)
        except sqlite3.Error as error:
            raise CommandError(f"Cannot write {live}: {error}. Nothing was changed.") from error
    return replaced


def _put_aside(live: Path) -> Path:
    try:
        return keep_copy("before-restore")
    except Damaged:
        # SQLite may refuse to write over a damaged file, which is when a backup is needed most.
        connection.close()
        target = _copy_name("damaged")
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{live}{suffix}")).exists():
                part.rename(f"{target}{suffix}")
        return target


def _copy_name(occasion: str) -> Path:
    folder = Path(settings.DATA_DIR) / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3"


def _replaceable(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return opened.read(len(_SQLITE_HEADER)) in (_SQLITE_HEADER, b"")


def _copy(source: Path, target: Path) -> None:
    with (
        closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True, timeout=20)) as reading,
        closing(sqlite3.connect(target, timeout=20)) as writing,
    ):
        reading.backup(writing)


def _checked_copy(source: Path, target: Path) -> None:
    target.touch(mode=0o600)
    try:
        _copy(source, target)
        with closing(sqlite3.connect(target)) as copy:
            copy.execute("PRAGMA journal_mode=DELETE")  # One file, with no log beside it.
            (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.OperationalError as error:  # A full disk, say, which is no fault of the file.
        raise CommandError(f"Cannot copy {source}: {error}. Nothing was changed.") from error
    except sqlite3.DatabaseError as error:
        raise Damaged(source, error) from error
    if verdict != "ok":
        raise Damaged(source, verdict.splitlines()[-1])


def is_newer(applied: Iterable[tuple[str, str]]) -> bool:
    """Whether a database with these migrations has had any that this release does not know."""
    return bool(set(applied) - MigrationLoader(None).disk_migrations.keys())


def _check_version(draft: Path, backup: Path) -> None:
    try:
        with closing(sqlite3.connect(draft)) as copy:
            applied = set(copy.execute("SELECT app, name FROM django_migrations"))
            copy.execute("SELECT 1 FROM accounts_user LIMIT 1")
    except sqlite3.Error as error:
        raise Damaged(backup, error) from error
    if is_newer(applied):
        raise CommandError(f"{backup} comes from a newer Roundpost. Upgrade first. Nothing was changed.")

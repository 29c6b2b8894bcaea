"""Copies of the SQLite database. SQLite's own backup call makes them safe while the server writes."""

import os
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from combat.services import commitments
from config import upkeep

KEPT_COPIES = 5
_SQLITE_HEADER = b"SQLite format 3\0"


class Damaged(CommandError):
    def __init__(self, file: Path, cause: object) -> None:
        super().__init__(f"{file} is damaged, or is not a Roundpost database ({cause}). Nothing was changed.")
        self.cause = cause


class Restored(NamedTuple):
    replaced: Path | None  # where the database that was there has been put
    running_fights: int


def live_file() -> Path:
    if connection.vendor != "sqlite":
        raise CommandError("This installation uses PostgreSQL. Use pg_dump and pg_restore instead.")
    return Path(connection.settings_dict["NAME"]).resolve()


def back_up(target: Path, replace: bool = False) -> int:
    """Write a checked copy, and return how many accounts it holds.

    An earlier backup there is replaced only once the new one is whole, and only if it is of the same
    installation or `replace` is set.
    """
    live = live_file()
    if not live.exists():
        raise CommandError(f"There is no database at {live}. Is ROUNDPOST_DATA set as it is for the server?")
    if target.resolve() == live:
        raise CommandError(f"{target} is the database itself. Name another file.")
    if target.is_dir():
        raise CommandError(f"{target} is a folder. Name a file in it.")
    try:
        with _copying(live, target) as draft:
            accounts = _accounts(draft)
            if accounts is None:
                raise CommandError(
                    f"{live} is empty, or is not Roundpost's, so nothing was backed up. "
                    "Check ROUNDPOST_DATA, or bring back a backup with `roundpost restore FILE`."
                )
            earlier = _accounts_in_backup(target)
            if earlier and not (replace or earlier & accounts):
                why = "has none of the accounts" if accounts else "is empty, and lacks the accounts"
                raise CommandError(
                    f"{live} {why} in the backup {target}, which was left as it is. Check ROUNDPOST_DATA, "
                    "or restore that backup. To write over it all the same, add --replace."
                )
    except Damaged as error:
        raise CommandError(f"{upkeep.damaged(error.cause)} Nothing was backed up.") from error
    return len(accounts)


def _accounts(file: Path) -> set[tuple[int, str]] | None:
    """Who signed up and when, which tells installations apart. None if it is not Roundpost's."""
    with _reading(file) as database:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        if not {"accounts_user", "combat_fight"} <= tables:
            return None
        # To the second, since a move between databases may have dropped the rest.
        return set(database.execute("SELECT id, substr(date_joined, 1, 19) FROM accounts_user"))


def _accounts_in_backup(file: Path) -> set[tuple[int, str]]:
    """The accounts that writing over a file would lose. Refuses a file that is no backup."""
    if not file.exists() or (file.is_file() and file.stat().st_size == 0):
        return set()
    try:
        accounts = _accounts(file) if _is_sqlite(file) else None
    except sqlite3.OperationalError as error:
        raise CommandError(f"Cannot read {file} to see what it holds: {error}. Name another file.") from error
    except sqlite3.DatabaseError:
        return set()  # A damaged backup is better replaced.
    if accounts is None:
        raise CommandError(f"{file} exists and is not a backup. Name another file.")
    return accounts


@contextmanager
def _copying(source: Path, target: Path) -> Iterator[Path]:
    """A checked copy of `source`, which becomes `target` unless the block raises."""
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, "draft")
            _checked_copy(source, draft)
            yield draft
            os.replace(draft, target)
    except OSError as error:
        raise CommandError(f"Cannot write {target}: {error.strerror}.") from error


def keep_copy(occasion: str) -> Path:
    """An automatic copy in the data folder, where the newest few for each occasion are kept."""
    target = _copy_name(occasion)
    with _copying(live_file(), target):
        older = sorted(target.parent.glob(f"{occasion}-*.sqlite3"), reverse=True)
    for old in older[KEPT_COPIES - 1 :]:
        old.unlink()
    return target


def restore(backup: Path) -> Restored:
    """Replace the database in one transaction."""
    live = live_file()
    if not backup.is_file():
        raise CommandError(f"There is no file at {backup}.")
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        draft = Path(scratch, "draft")
        _checked_copy(backup, draft)
        _check_version(draft, backup)
        # On the copy, so that a running server never meets the old tables or publishes with the old dice.
        with _connected_to(draft):
            call_command(migrate.Command(), verbosity=0, skip_checks=True)
            running_fights = commitments.renew_all()
        replaced = _put_aside(live) if live.exists() else None
        try:
            _copy(draft, live)
        except sqlite3.Error as error:
            raise CommandError(f"Cannot write {live}: {error}. Nothing was changed.") from error
    return Restored(replaced, running_fights)


def aftermath(running_fights: int) -> str:
    return (
        "Rounds that were not published have new dice, and their posts say so. "
        f"Running fights: {running_fights}.\n"
        "Passwords, links and API tokens are as they were in the backup, even if they were revoked since."
    )


@contextmanager
def _connected_to(file: Path) -> Iterator[None]:
    usual = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = file
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = usual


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


def _is_sqlite(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return opened.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _reading(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True, timeout=20))


def _copy(source: Path, target: Path) -> None:
    with _reading(source) as reading, closing(sqlite3.connect(target, timeout=20)) as writing:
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

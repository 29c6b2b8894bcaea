"""What a command tells the operator about a database that is damaged, emptied or out of reach."""

from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from accounts.models import MailFailure, User
from web.storage import Trouble, trouble_of


def _database() -> str:
    name = connection.settings_dict["NAME"]
    return str(name) if connection.vendor == "sqlite" else f"the PostgreSQL database {name}"


def _restoring() -> str:
    return "`roundpost restore FILE`" if connection.vendor == "sqlite" else "pg_restore"


def damaged(cause: object) -> str:
    return f"{_database()} is damaged ({cause}). Bring back a backup with {_restoring()}."


def remedy(error: Exception) -> str | None:
    """One line that says what is wrong and what to do, if the error comes from storage."""
    what, cause = _database(), " ".join(str(error).split())
    if isinstance(error, OSError):
        what, cause = error.filename or "a file", str(error.strerror)
    match trouble_of(error):
        case Trouble.DAMAGED:
            return damaged(cause)
        case Trouble.FULL:
            return f"cannot write {what} ({cause}). Free some space on its disk, and try again."
        case Trouble.READ_ONLY:
            return (
                f"cannot use {what} ({cause}). Give this user the right to write to it and to its folder, "
                "run as the user who owns them, or set ROUNDPOST_DATA to another folder."
            )
        case Trouble.BUSY:
            return f"{what} is busy ({cause}). Close whatever else is writing to it, and try again."
        case Trouble.AWAY:
            return f"the database cannot be used ({cause}). Check DATABASE_URL, and that its server runs."
    return None


def check_whole() -> None:
    """Refuse a damaged SQLite file before anything is written to it, which could only spread the damage."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            (verdict,) = cursor.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise CommandError(damaged(verdict.splitlines()[-1]))


def warnings() -> Iterator[str]:
    """What `serve` says as it starts."""
    if not User.objects.exists():
        yield _emptiness()
    for failure in MailFailure.objects.all() if settings.EMAIL_HOST else ():
        yield f"Warning: {failure} Try `roundpost sendtestemail ADDRESS`."


def _emptiness() -> str:
    """A database without accounts is new, or emptied, or not the one that was meant."""
    check = "check ROUNDPOST_DATA and DATABASE_URL"
    if Path(settings.DATA_DIR, "static").exists():  # `serve` leaves it there.
        return (
            f"Warning: {_database()} is empty, though this server has run before. If it had accounts, "
            f"stop now: {check}, or bring back a backup with {_restoring()}."
        )
    return f"Starting with an empty database, {_database()}. If you expected accounts in it, {check}."

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from config import backups

ADVISORY_LOCK = int.from_bytes(b"roundpst")


class Command(migrate.Command):
    """Django's `migrate`, one process at a time, with a copy of an SQLite database made first."""

    def handle(self, *args: Any, **options: Any) -> None:
        only_looking = options["plan"] or options["check_unapplied"]
        with one_at_a_time():
            if backups.is_newer(MigrationLoader(connection).applied_migrations):
                raise CommandError(
                    "This database comes from a newer Roundpost. Upgrade first. Nothing was changed."
                )
            if connection.vendor == "sqlite" and not only_looking and is_behind():
                copy = backups.keep_copy("before-upgrade")
                print(f"Upgrading the database. A copy of it is at {copy}", file=sys.stderr)
            super().handle(*args, **options)


def is_behind() -> bool:
    """Whether the database is in use and has migrations waiting."""
    executor = MigrationExecutor(connection)
    waiting = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return bool(executor.loader.applied_migrations and waiting)


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Hold a lock while migrating, because several servers may start together on one database."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
    else:
        with Path(settings.DATA_DIR, "migrate.lock").open("w") as file:
            locks.lock(file, locks.LOCK_EX)
            yield

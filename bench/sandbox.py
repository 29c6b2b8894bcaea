"""A data folder and a database that last for one run, so that nobody's own are touched."""

import os
import secrets
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import django
import psycopg
from django.core.management import call_command
from django.db import connection


@contextmanager
def sandbox() -> Iterator[str]:
    """Sets up Django, and the environment that servers inherit. Yields the database's name and version."""
    for name in [name for name in os.environ if name.startswith("ROUNDPOST_")]:
        del os.environ[name]
    url = os.environ.pop("DATABASE_URL", "")
    with ExitStack() as stack:
        # Not /tmp, which is often memory: a commit must wait for a real disk.
        folder = tempfile.TemporaryDirectory(prefix="roundpost-bench-", dir="/var/tmp")
        os.environ["ROUNDPOST_DATA"] = stack.enter_context(folder)
        os.environ["DJANGO_SETTINGS_MODULE"] = "bench.settings"
        # Playwright keeps an event loop on the main thread, which Django takes for asynchronous code.
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
        database = f"SQLite {sqlite3.sqlite_version}"
        if url.startswith("postgres"):
            database = stack.enter_context(_own_database(url))
        django.setup()
        stack.callback(disconnect)
        call_command("migrate", verbosity=0)
        yield database


def disconnect() -> None:
    connection.close()
    if close_pool := getattr(connection, "close_pool", None):
        close_pool()


@contextmanager
def _own_database(url: str) -> Iterator[str]:
    name = f"roundpost_bench_{secrets.token_hex(6)}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        os.environ["DATABASE_URL"] = urlsplit(url)._replace(path=name).geturl()
        try:
            yield f"PostgreSQL {server.info.server_version // 10_000}"
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")

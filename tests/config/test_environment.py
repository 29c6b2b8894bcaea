from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import ConnectionHandler, connection

from config import environment


@pytest.mark.parametrize(
    ("given", "origin", "host"),
    [
        ("", "", ""),
        (" https://Fights.Example.org:443/ ", "https://fights.example.org", "fights.example.org"),
        ("http://[::1]:8000", "http://[::1]:8000", "[::1]"),
        ("https://kör.example", "https://xn--kr-fka.example", "xn--kr-fka.example"),
    ],
)
def test_the_public_address_is_spelt_as_browsers_send_it(monkeypatch, given, origin, host):
    monkeypatch.setenv("ROUNDPOST_PUBLIC_URL", given)
    assert environment.public_address() == (origin, host)


@pytest.mark.parametrize(
    "given", ["example.org", "https://example.org/x", "https://a:b", "https://a..b", "http://["]
)
def test_a_bad_public_address_is_refused_by_name(monkeypatch, given):
    monkeypatch.setenv("ROUNDPOST_PUBLIC_URL", given)
    with pytest.raises(ImproperlyConfigured, match="ROUNDPOST_PUBLIC_URL"):
        environment.public_address()


@pytest.mark.parametrize("given", ["nonsense", "mysql://host/name", "postgres://host:port/name"])
def test_a_bad_database_address_is_refused_by_name(monkeypatch, tmp_path, given):
    monkeypatch.setenv("DATABASE_URL", given)
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL"):
        environment.database(tmp_path)


def test_a_mail_password_may_be_percent_encoded(monkeypatch):
    monkeypatch.setenv("ROUNDPOST_EMAIL_URL", "smtps://gm%40example.org:a%2Fb@mail.example.org")
    server = environment.mail_server()
    assert (server["user"], server["password"], server["port"]) == ("gm@example.org", "a/b", 465)


def test_the_secret_key_is_made_once_and_kept_private(tmp_path):
    key = environment.secret_key(tmp_path)
    assert len(key) >= 50
    assert environment.secret_key(tmp_path) == key
    assert [file.stat().st_mode & 0o077 for file in tmp_path.iterdir()] == [0]


@pytest.mark.django_db
def test_a_commit_waits_for_the_disk(tmp_path):
    question, answer = {"sqlite": ("PRAGMA synchronous", 2), "postgresql": ("SHOW synchronous_commit", "on")}[
        connection.vendor
    ]
    # The tests' own SQLite does not wait, so this connects as a server would.
    chosen = environment.database(tmp_path)
    chosen["OPTIONS"].pop("pool", None)
    with closing(ConnectionHandler({"default": chosen})["default"]) as real, real.cursor() as cursor:
        cursor.execute(question)
        assert cursor.fetchone() == (answer,)


@pytest.mark.django_db(transaction=True)
def test_the_pool_recovers_when_all_its_connections_die(client):
    if connection.vendor != "postgresql":
        pytest.skip("Only PostgreSQL has a pool.")
    pooled = [connection.pool.getconn() for _ in range(8)]
    with connection.cursor() as cursor:
        for each in pooled:
            cursor.execute("SELECT pg_terminate_backend(%s, 5000)", [each.info.backend_pid])
            connection.pool.putconn(each)
    connection.close()
    for _ in range(10):
        assert client.get("/healthz").status_code == 200
        connection.close()

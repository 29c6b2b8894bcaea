"""What a newer Roundpost stored is refused in words, and left as it is."""

import sqlite3
from contextlib import closing

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from characters.models import Campaign, Character
from combat.models import Entry, Fight, Publication
from core.formats import FORMAT_VERSION
from tests.api.client import Caller
from tests.cast import declare
from tests.servers import roundpost

NEWER_FILE = b'{"format": "roundpost-campaign", "version": %d}' % (FORMAT_VERSION + 1)


def test_a_newer_campaign_file_is_refused_by_the_page_and_the_api(user, gm_client):
    page = gm_client.post(reverse("restore_campaign"), {"file": SimpleUploadedFile("a", NEWER_FILE)})
    reply = Caller(user).send("POST", "campaigns/restore/", NEWER_FILE)
    for each in (page, reply):
        assert (each.status_code, "newer Roundpost" in each.text) == (422, True)
    assert not Campaign.objects.exists()


@pytest.mark.parametrize(("change", "why"), [(1, "newer Roundpost"), (-1, "older Roundpost")])
@pytest.mark.parametrize("model", [Campaign, Fight, Publication, Entry])
def test_a_row_of_another_format_is_refused_by_pages_and_the_api(
    user, gm, gm_client, fight, model, change, why
):
    declare(gm, fight, "Ada")
    api, entries = Caller(user), Entry.objects.count()
    model.objects.update(format_version=FORMAT_VERSION + change)
    pages = [
        gm_client.get(fight.get_absolute_url()),
        gm_client.get(fight.watch.get_absolute_url(), follow=True),
        gm_client.post(reverse("resolve", args=[fight.pk]), follow=True),
    ]
    assert [(each.status_code, why in each.text) for each in pages] == [(503, True)] * 3
    for reply in (api.send("GET", f"fights/{fight.pk}/"), api.send("POST", f"fights/{fight.pk}/resolve/")):
        assert (reply.status_code >= 400, why in reply.text) == (True, True), reply.text
    assert Entry.objects.count() == entries


def test_a_newer_character_is_refused_by_its_page(gm_client, ada):
    Character.objects.update(format_version=FORMAT_VERSION + 1)
    page = gm_client.get(ada.get_absolute_url())
    assert (page.status_code, "newer Roundpost" in page.text) == (503, True)


@pytest.mark.parametrize("command", [["migrate"], ["serve", "--port", "0"]])
def test_a_newer_database_is_neither_migrated_nor_served(tmp_path, command):
    file = tmp_path / "roundpost.sqlite3"
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("CREATE TABLE django_migrations (id integer PRIMARY KEY, app, name, applied)")
        database.execute("INSERT INTO django_migrations VALUES (1, 'combat', '9999_later', '2030-01-01')")
        before = list(database.iterdump())
    ended = roundpost(tmp_path, *command)
    assert (ended.returncode, "newer Roundpost" in ended.stderr, "Traceback" in ended.stderr) == (
        1,
        True,
        False,
    )
    with closing(sqlite3.connect(file)) as database:
        assert list(database.iterdump()) == before

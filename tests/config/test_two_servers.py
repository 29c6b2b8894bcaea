import os
import signal
from contextlib import closing
from datetime import timedelta

import httpx
from django.utils import timezone

from accounts.models import User
from combat.models import Fight, Publication
from combat.services.samples import make_sample
from tests.servers import serving_process
from tests.streams import Reader


def test_an_overdue_round_is_published_once_and_reaches_watchers_on_both_servers(database_url, tmp_path):
    fight = make_sample(User.objects.create_user("gm"), "segments")
    fight.refresh_from_db()
    path = f"{fight.watch.get_absolute_url()}stream/"
    published = Publication.objects.count()
    with (
        serving_process(tmp_path, DATABASE_URL=database_url) as one,
        serving_process(tmp_path, "--workers", "2", DATABASE_URL=database_url) as other,
    ):
        for server in (one, other):
            httpx.get(f"{server.url}/healthz", timeout=60).raise_for_status()
        with closing(Reader(one.url + path)) as first, closing(Reader(other.url + path)) as second:
            before = first.html()
            assert second.html() == before

            fight.rounds.filter(number=fight.round).update(deadline=timezone.now() - timedelta(days=9))
            Fight.objects.update(self_publishing=True, round_hours=24)
            assert first.html() == second.html() != before

            # Ctrl-C ends the streams itself, rather than wait until uvicorn cuts them off.
            for server, reader in ((one, first), (other, second)):
                os.killpg(server.pid, signal.SIGINT)
                assert reader.event() is None
                assert server.wait(15) == 0
                assert "ERROR" not in server.log.read_text()
    assert Publication.objects.count() == published + 1

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from django.conf import global_settings

from combat.models import Publication
from tests.cast import PASSWORD
from tests.hosting.visiting import resolve, signed_in, wait_for
from tests.servers import serving_process
from tests.streams import Reader


def test_a_gm_publishes_on_one_server_or_on_both_at_once(database_url, settings, user, fight, tmp_path):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS  # which the servers use
    user.set_password(PASSWORD)
    user.save()
    tracker = fight.get_absolute_url()
    with (
        serving_process(tmp_path, DATABASE_URL=database_url) as one,
        serving_process(tmp_path, DATABASE_URL=database_url) as other,
        signed_in(one.url, user.username, PASSWORD) as gm,
        closing(Reader(f"{other.url}{fight.watch.get_absolute_url()}stream/")) as watcher,
        ThreadPoolExecutor() as threads,
    ):
        wait_for(watcher, "The opening")
        gm.post(f"{tracker}publish/", data=resolve(gm, tracker)).raise_for_status()
        wait_for(watcher, "What happened in round 1")

        form = resolve(gm, tracker)
        replies = threads.map(
            lambda server: gm.post(f"{server.url}{tracker}publish/", data=form), (one, other)
        )
        assert [reply.status_code for reply in replies] == [200, 200]
        wait_for(watcher, "What happened in round 2")
    assert list(Publication.objects.values_list("round__number", flat=True)) == [0, 1, 2]

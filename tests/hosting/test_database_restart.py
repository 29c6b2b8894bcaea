import json
from contextlib import closing

import pytest

from tests.hosting.postgresql import running_cluster
from tests.hosting.visiting import resolve, signed_in, wait_for
from tests.servers import roundpost, serving_process, wait_until
from tests.streams import Reader


@pytest.mark.sweep
def test_streams_and_requests_recover_when_postgresql_restarts(tmp_path):
    with running_cluster() as cluster:
        demo = json.loads(roundpost(tmp_path, "demo", "--json", DATABASE_URL=cluster.url).stdout)
        fight = demo["fights"][0]
        with (
            serving_process(tmp_path, DATABASE_URL=cluster.url) as server,
            signed_in(server.url, demo["username"], demo["password"]) as gm,
            closing(Reader(f"{server.url}{fight['watch']}stream/")) as watcher,
        ):
            form = resolve(gm, fight["tracker"])
            wait_for(watcher, "The GM is resolving this round.")

            cluster.stop()
            assert gm.get("/healthz").status_code == 503
            cluster.start()
            wait_until(lambda: gm.get("/healthz").status_code == 200, seconds=30)

            assert gm.post(f"{fight['tracker']}publish/", data=form).status_code == 200
            wait_for(watcher, "What happened in round 2")

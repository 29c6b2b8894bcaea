import os
import re
import shutil
import subprocess

import pytest

from characters.services import tokens
from combat.models import Fight
from tests.servers import ROOT, serving


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="needs curl and jq")
def test_the_walk_through_plays_a_round(transactional_db, user):
    from config.asgi import application

    walk = (ROOT / "docs/api.md").read_text().split("## One round with curl")[1].split("\n## ")[0]
    _address_and_token, *steps = re.findall(r"```sh\n(.*?)```", walk, re.DOTALL)
    with serving(application) as url:
        given = {"SITE": url, "TOKEN": tokens.issue(user, "Manual"), "no_proxy": "127.0.0.1"}
        shell = ["bash", "-euo", "pipefail", "-c", "\n".join(steps)]
        done = subprocess.run(shell, env=os.environ | given, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    fight = Fight.objects.get()
    assert fight.round == 2
    assert "Steel rings at the ford" in done.stdout
    assert f"Secret of round 1: {fight.rounds.get(number=1).secret}" in done.stdout

"""Importing a roster through its two pages: the preview, and the confirmation."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from statistics import median

from django.urls import reverse

from bench.fights import Host, script_of
from bench.report import Row, at_most, ms
from bench.server import Server
from bench.visitor import Visitor
from characters.importing import write
from rules.registry import RULESETS


def measure() -> Iterator[Row]:
    with Server() as server:
        for ruleset in RULESETS:
            run = partial(_import, server, ruleset)
            many, few = map(median, zip(*((run(1000), run(100)) for _ in range(3)), strict=True))
            yield at_most(f"{ruleset}: 1000 sheets from CSV", many, 3, "s", f"100 in {ms(few)}")


def _import(server: Server, ruleset: str, count: int) -> float:
    host = Host(ruleset)
    campaign, entrants = host.campaign, islice(cycle(script_of(ruleset, 8).combatants), count)
    roster = [(f"Person {number}", each.npc, each.sheet) for number, each in enumerate(entrants)]
    text = write(roster, campaign.sheet_shape, campaign.house, "csv").decode("utf-8-sig")
    with closing(Visitor(server.port, host.session)) as gm:
        preview = gm.click(reverse("import_sheets", args=[campaign.pk]), {"text": text})
        done = gm.post(reverse("confirm_import", args=[campaign.pk]), {"agreed": preview.field("agreed")})
    if (stored := campaign.characters.count()) != count:
        raise RuntimeError(f"{stored} of {count} sheets were imported.")
    return preview.seconds + done.seconds

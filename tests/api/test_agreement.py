"""The pages and the API are two ways to one fight: they do, refuse and show the same."""

import re
from html import unescape
from random import Random

import pytest
from django.utils.html import strip_tags

from combat.models import Entry
from combat.state.payloads import DRAFT, declaration_subject
from tests.api.client import Caller, named
from tests.combat.views.forms import HTMX
from tests.combat.views.world import RULESETS, World, and_back
from tests.sweeps import first_then_swept

PLAYERS = ("Ada", "Bor")
EVERYONE = (*PLAYERS, "Bandit")
MOVES = 30


class Table:
    """One fight. Each move returns the same action twice: as a page's request, and as the API's."""

    def __init__(self, ruleset, seed):
        self.world, self.chance = World(ruleset), Random(seed)
        self.callers = {name: Caller(self.world.players[name].link) for name in PLAYERS}
        self.callers["GM"] = Caller(self.world.user)
        self.api = f"fights/{self.world.fight.pk}/"

    def seen(self, subject=DRAFT):
        """Mostly the current revision; sometimes one from a page that has fallen behind."""
        now = self.world.open_round
        return self.chance.choice([now.revision(subject)] * 6 + [f"{now.number - 1}.0", f"{now.number}.99"])

    def both(self, address, data, route, body, seen, by="GM"):
        client = self.world.client if by == "GM" else self.world.guest
        headers = HTMX | {"HX-Target": "live"}
        return (
            lambda: client.post(address, {**data, "seen": seen}, headers=headers),
            lambda: self.callers[by].send("POST", f"{self.api}{route}/?seen={seen}", body),
        )

    def own(self, page):
        name = self.chance.choice(EVERYONE)
        who, by = self.world.id(name), name if name in PLAYERS else "GM"
        address = self.world.url(page, who) if by == "GM" else self.world.players_url(page, who, of=name)
        return name, by, address, self.seen(declaration_subject(who))

    def declare(self):
        name, by, address, seen = self.own("declare")
        target, link = self.chance.choice(EVERYONE), self.chance.choice(["", "", "https://a.example/1", "no"])
        do = "melee" if self.world.campaign.ruleset == "segments" else "attack"
        who = self.world.id(name)
        data = {"action": "a00000000", "a00000000-do": do, "a00000000-target": self.world.id(target)}
        body = {"who": name, "actions": [{"do": do, "target": target}], "link": link}
        return self.both(address, data | {f"{who}-link": link}, "declarations", body, seen, by)

    def withdraw(self):
        name, by, address, seen = self.own("withdraw")
        return self.both(address, {}, "declarations/withdraw", {"who": name}, seen, by)

    def attack(self):
        name, target = self.chance.sample(EVERYONE, 2)
        data = {"who": self.world.id(name), "target": self.world.id(target)}
        body = {"names": [name], "target": target}
        return self.both(self.world.url("orders"), data, "declarations/attack", body, self.seen())

    def effect(self):
        name, rounds = self.chance.choice(EVERYONE), self.chance.choice([0, 1, 2])
        fields = {"name": "Hex", "rounds": rounds, "modifier": -1}
        address = self.world.url("step", self.world.id(name), "effect")
        return self.both(address, fields, "steps", {"gm": "effect", "who": name, **fields}, self.seen())

    def admit(self):
        name = self.chance.choice(PLAYERS)
        address = self.world.url("admit", self.world.id(name))
        return self.both(address, {}, "admit", {"who": name}, self.seen())

    def move_on(self):
        usual = "publish" if self.world.open_round.locked else "resolve"
        stage = self.chance.choice([usual] * 4 + ["resolve", "unlock", "publish"])
        body = {"narration": "Rain."} if stage == "publish" else {}
        return self.both(self.world.url(stage), body, stage, body or None, self.seen())

    def state(self):
        entries = Entry.objects.filter(fight=self.world.fight).values_list("round", "kind", "actor", "data")
        return list(entries), self.callers["GM"].get(self.api)

    def check_what_is_shown(self):
        reader = self.chance.choice(["GM", *PLAYERS])
        fight = self.callers[reader].get(self.api)
        if reader == "GM":
            page = self.world.client.get(self.world.url("fight"))
        else:
            page = self.world.guest.get(self.world.players_url("fight", of=reader))
        articles = re.findall(r"(?s)<article.*?</article>", page.text)
        cards = {re.search("<h3>(.*?)</h3>", each)[1]: each for each in articles}
        assert sorted(cards) == sorted(each["name"] for each in fight["combatants"])
        assert {name for name, card in cards.items() if ">waiting<" in card} == set(fight["waiting"])
        for each in fight["combatants"]:
            text = unescape(strip_tags(cards[each["name"]]))
            text = " ".join(text.split())
            figures = [f"{meter['label']} {meter['value']}" for meter in each["meters"]]
            for shown in (*figures, *each["details"], *each["effects"], *each["plan"]):
                assert re.search(rf"{re.escape(shown)}(?!\d)", text)


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("seed", first_then_swept(*range(6)))
def test_the_same_moves_give_the_same_fight_and_the_same_refusals(db, ruleset, seed):
    table, statuses = Table(ruleset, seed), set()
    moves = [table.declare, table.move_on] * 3 + [table.withdraw, table.attack, table.effect, table.admit]
    for _move in range(MOVES):
        move = table.chance.choice(moves)
        by_page, by_api = move()
        with and_back():
            page, after_page = by_page(), table.state()
        api, after_api = by_api(), table.state()
        # Each try that opens a round draws its own secret.
        assert (after_page[0], after_page[1] | {"fingerprint": ""}) == (
            after_api[0],
            after_api[1] | {"fingerprint": ""},
        ), move.__name__
        assert page.status_code == {400: 422}.get(api.status_code, api.status_code), move.__name__
        if api.status_code == 409:
            assert api.json()["message"] in unescape(page.text) + page.get("HX-Trigger", "")
        statuses.add(page.status_code)
        table.check_what_is_shown()
    assert {200, 409} <= statuses


@pytest.fixture
def world(db):
    return World("fallathan")


def test_a_copy_over_a_players_declaration_is_refused(world):
    gm, api = Caller(world.user), f"fights/{world.fight.pk}/"
    world.declare("Ada")
    order = {"who": "Bandit", "actions": [{"do": "attack", "target": "Bor"}]}
    gm.post(f"{api}declarations/?also=Ada", order, 409)
    assert {name: each.actions for name, each in world.declared().items()} == {"Ada": ()}


def test_steps_that_are_meant_twice_land_twice(world):
    gm, api = Caller(world.user), f"fights/{world.fight.pk}/"

    def step(kind, **fields):
        fight = gm.get(api)
        seen = named("Ada", fight)["revisions"].get(kind, fight["revisions"]["round"])
        return gm.post(f"{api}steps/?seen={seen}", {"gm": kind, "who": "Ada", **fields})

    borne = [len(named("Ada", step(kind, name="Poison"))["effects"]) for kind in ("effect", "lift", "effect")]
    assert borne == [1, 0, 1]
    step("test", attribute="strength")
    assert [line["kind"] for line in step("test", attribute="strength")["lines"]].count("test") == 2

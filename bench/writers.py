"""A GM and four players who keep writing to one fight over HTTP, and note what the server told them."""

import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from http.client import HTTPException
from itertools import count
from typing import Literal

from bench.fights import Game
from bench.visitor import ACTION, Reply, Visitor
from characters.access import Viewer
from combat.access import fight_url
from combat.state.open_round import OpenRound

SENT_TWICE = 0.2  # as by a double click
GMS_PATIENCE = 4  # times a player's pause, or most declarations would meet a locked round
_serial = count()


@dataclass
class Change:
    """One write. Its unique `mark` is sent as the forum link or the narration, so the audit can find it."""

    kind: Literal["declare", "publish"]
    mark: str
    fate: Literal["unanswered", "acknowledged", "refused"] = "unanswered"


class Party:
    def __init__(self, ruleset: str) -> None:
        self.game = game = Game(ruleset, 8)
        self.changes: list[Change] = []
        self.faults: list[str] = []
        self.waits: list[float] = []
        self.members: list[tuple[str, Callable[[Visitor], None]]] = [(game.session, self._run_round)]
        state, targets = OpenRound(game.fight).state, dict(game.pairs)
        self._orders = {"who": [game.ids[name] for name in targets if name not in game.links]}
        for name, link in game.links.items():
            key = game.ids[name]
            attack = game.fight.ruleset.usual_attack(state, key, game.ids[targets[name]])[0]
            fields = {"action": ACTION} | {f"{ACTION}-{field}": value for field, value in attack.items()}
            url = fight_url(Viewer.of(link), game.fight, "declare", key)
            self.members.append(("", partial(self._declare, url, key, fields)))

    def _declare(self, url: str, key: str, fields: dict[str, str], player: Visitor) -> None:
        seen = player.get(url, htmx=True).field("seen")
        change = Change("declare", f"https://forum.example/post/{next(_serial)}")
        self._send(player, change, url, fields | {"seen": seen, f"{key}-link": change.mark})

    def _run_round(self, gm: Visitor) -> None:
        game = self.game
        gm.click(game.url("orders"), {**self._orders, "target": game.ids[random.choice(list(game.links))]})
        seen = gm.click(game.url("resolve"), {}).field("seen", "publish")
        change = Change("publish", f"Narration {next(_serial)}")
        self._send(gm, change, game.url("publish"), {"seen": seen, "narration": change.mark})

    def _send(self, visitor: Visitor, change: Change, url: str, fields: dict[str, str]) -> None:
        self.changes.append(change)
        for _ in range(2 if random.random() < SENT_TWICE else 1):
            if change.fate == "refused":
                change.fate = "unanswered"
            self._note(change, url, visitor.post(url, fields))

    def _note(self, change: Change, url: str, reply: Reply) -> None:
        self.waits.append(reply.seconds)
        if reply.status == 200:
            change.fate = "acknowledged"
        elif reply.status != 409:  # which says that the round was locked, or has moved on
            self.faults.append(f"{url} answered {reply.status}")
        elif change.fate != "acknowledged":
            change.fate = "refused"


@contextmanager
def writing(parties: Sequence[Party], port: int, pause: float) -> Iterator[threading.Event]:
    """Everyone writes, with up to `pause` seconds between turns. Set the event before killing the server."""
    over = threading.Event()

    def keep_writing(party: Party, session: str, turn: Callable[[Visitor], None]) -> None:
        with closing(Visitor(port, session)) as visitor:
            while not over.wait(random.uniform(0, pause * (GMS_PATIENCE if session else 1))):
                try:
                    turn(visitor)
                except Exception as error:
                    if not (over.is_set() and isinstance(error, ConnectionError | HTTPException)):
                        party.faults.append(repr(error))
                    visitor.close()

    threads = [
        threading.Thread(target=keep_writing, args=(party, *member), daemon=True)
        for party in parties
        for member in party.members
    ]
    for thread in threads:
        thread.start()
    try:
        yield over
    finally:
        over.set()
        for thread in threads:
            thread.join()

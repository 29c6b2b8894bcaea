"""A thousand spectators of one fight, each on a connection of their own."""

import selectors
import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing
from time import perf_counter

from django.urls import reverse

from bench.fights import Game
from bench.report import Row, at_most
from bench.server import Server
from bench.visitor import Visitor
from combat.services import rounds
from combat.state.open_round import OpenRound
from web.live.streams import allow_many_sockets

FEW, MANY = 200, 1000
ROUNDS = 5
PATIENCE = 30  # seconds
END_OF_EVENT = b"\n\n\r\n"  # with the end of its HTTP chunk


def measure() -> Iterator[Row]:
    allow_many_sockets()
    game = Game("segments", 10, round=2)
    assert game.fight.watch
    path = reverse("spectator:stream", args=[game.fight.watch.token])
    with Server() as server, ExitStack() as sockets, closing(Visitor(server.port, game.session)) as gm:
        crowd: list[socket.socket] = []
        used, slowest = [], 0.0
        for size in (FEW, MANY):
            address = ("127.0.0.1", server.port)
            joining = [
                sockets.enter_context(socket.create_connection(address)) for _ in range(len(crowd), size)
            ]
            for watcher in joining:
                watcher.sendall(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            game.fight.refresh_from_db()
            _await_all(joining, OpenRound(game.fight).round.fingerprint)
            crowd += joining
            slowest = max(_publish(game, gm, crowd) for _ in range(ROUNDS))
            used.append((server.threads(), server.database_connections()))
        yield at_most(f"Publish to the last of {MANY} watchers, worst of {ROUNDS}", slowest * 1000, 500, "ms")
        yield at_most(f"peak memory with {MANY} watchers", server.megabytes(peak=True), 150, "MB")
    for name, few, many in zip(("threads", "database connections"), *used, strict=True):
        yield Row(f"{name} with {FEW} and {MANY} watchers", f"{few} and {many}", "no more", 0 < many <= few)


def _publish(game: Game, gm: Visitor, crowd: list[socket.socket]) -> float:
    game.declare()
    rounds.resolve(game.gm, game.fight)
    _await_all(crowd, 'id="locked"')
    began = perf_counter()
    gm.click(game.url("publish"), {})
    _await_all(crowd, game.fight.rounds.get(number=game.fight.round + 1).fingerprint)
    return perf_counter() - began


def _await_all(crowd: list[socket.socket], text: str) -> None:
    """Wait until each watcher has been sent a whole message that holds `text`."""
    wanted, deadline = text.encode(), perf_counter() + PATIENCE
    with selectors.DefaultSelector() as waiting:
        for watcher in crowd:
            waiting.register(watcher, selectors.EVENT_READ, (watcher, bytearray()))
        while waiting.get_map():
            if perf_counter() > deadline:
                raise TimeoutError(f"{len(waiting.get_map())} watchers were never sent {text}")
            for key, _events in waiting.select(1):
                watcher, received = key.data
                received += watcher.recv(1 << 17)
                if received.endswith(END_OF_EVENT) and wanted in received:
                    waiting.unregister(watcher)
                    received.clear()

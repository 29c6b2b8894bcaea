"""One open stream, and the events that are written to it."""

import asyncio
import re
from collections.abc import AsyncIterator

from web.live.feed import Feed

RETRY = b"retry: 1000\n\n"
PING = b"event: ping\ndata: ping\n\n"
END = b"event: end\ndata: end\n\n"

# The only line ends that the protocol knows. `str.splitlines` would also split at U+2028 in users' text.
_LINE_END = re.compile(r"\r\n|\r|\n")


def message(html: str) -> bytes:
    return ("data: " + _LINE_END.sub("\ndata: ", html) + "\n\n").encode(errors="replace")


class Watcher:
    """Holds at most one unsent event, so a slow reader costs no memory and gets only the newest HTML.

    Its methods belong to the event loop's thread.
    """

    def __init__(self, feed: Feed, grant: str) -> None:
        self.feed = feed
        self.grant = grant
        self._unsent = RETRY
        self._open = True
        self._ready = asyncio.Event()

    def show(self, event: bytes) -> None:
        if self._open:
            self._unsent = event
            self._ready.set()

    def ping(self) -> None:
        if not self._unsent:
            self.show(PING)

    def end(self) -> None:
        """Tell the page that it has lost its right to watch, so that it does not reconnect."""
        self.show(END)
        self.hang_up()

    def hang_up(self) -> None:
        self._open = False
        self._ready.set()

    async def events(self) -> AsyncIterator[bytes]:
        while self._unsent or self._open:
            if self._unsent:
                event, self._unsent = self._unsent, b""
                yield event
            else:
                self._ready.clear()
                await self._ready.wait()

"""Telling what an editor changed from what others changed meanwhile, so that both can stand."""

import hashlib
import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from core.errors import Stale
from core.messages import gettext_lazy as _


class Edits:
    """A form carries a `stamp`, with a digest of each value that it first showed.

    `now` holds the values as they are stored. A form without a stamp counts as having shown those.
    """

    def __init__(self, now: Mapping[str, Any], stamp: str | None = None) -> None:
        self.clashes: list[str] = []  # the keys that `check` refused
        self._now = {key: _digest(now[key]) for key in sorted(now)}
        digests = stamp.split("-") if stamp else list(self._now.values())
        if len(digests) != len(now):
            digests = ["?"] * len(now)
        self._shown = dict(zip(self._now, digests, strict=True))

    @property
    def stamp(self) -> str:
        return "-".join(self._shown.values())

    def made_in(self, entered: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the entered values that the editor changed."""
        return {key: value for key, value in entered.items() if _digest(value) != self._shown.get(key)}

    def check(self, entered: Mapping[str, Any]) -> None:
        """Refuse a change to what someone else has changed too. With the new stamp it goes through."""
        clashes = {
            key: self._now[key]
            for key, value in self.made_in(entered).items()
            if key in self._now and self._now[key] not in (self._shown[key], _digest(value))
        }
        if clashes:
            self._shown |= clashes
            self.clashes = list(clashes)
            raise Stale(
                _("Someone changed this while you were editing. Save again to replace their version.")
            )


def _digest(value: object) -> str:
    if isinstance(value, str):
        value = value.replace("\r\n", "\n").strip()  # as a browser and a form hand it back
    elif isinstance(value, datetime):
        value = value.timestamp() // 60  # in any zone, and as exact as a form's box
    written = json.dumps(value, sort_keys=True, default=lambda row: row.pk)
    return hashlib.sha256(written.encode()).hexdigest()[:8]

"""Noticing that someone else has changed a thing since its editor saw it."""

import hashlib
import json

from core.errors import Stale
from core.messages import gettext_lazy as _


def revision_of(data: object) -> str:
    """A digest of some values, to serve as the revision of a thing that has no version number."""
    return hashlib.sha256(json.dumps(data, sort_keys=True, default=str).encode()).hexdigest()[:12]


def check_seen(seen: str | int | None, revision: str | int) -> None:
    """Refuse a change that is based on another revision. Read `revision` under the thing's lock."""
    if seen is not None and str(seen) != str(revision):
        raise Stale(_("Someone changed this since you saw it. Check it and send it again."))

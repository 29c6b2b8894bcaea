"""A request that is sent twice with one `Idempotency-Key` acts once."""

import hashlib
import re
from collections.abc import Callable, Collection
from typing import Any

from characters.api.errors import Malformed
from characters.api.operations import Call
from core.messages import gettext_lazy as _
from web.once import HEADER as HEADER
from web.once import act_once

PATTERN = r"^[!-~]{1,255}$"


def once(call: Call, body: bytes, act: Callable[[], Any], secrets: Collection[str]) -> tuple[Any, bool]:
    """The reply of `act`, and whether it is a replay. A refusal rolls back, and leaves the key unused."""
    request = call.request
    key = request.headers[HEADER]
    if not re.fullmatch(PATTERN, key):
        raise Malformed(_("A key is 1 to 255 ASCII characters, with no spaces."), HEADER)
    digest = hashlib.sha256(f"{request.method} {request.get_full_path()}\n".encode() + body).hexdigest()
    whole = []

    def act_and_keep() -> Any:
        whole.append(act())
        return whole[0] | dict.fromkeys(secrets) if secrets else whole[0]

    kept, replayed = act_once(f"token:{call.token.pk}", key, act_and_keep, digest)
    return kept if replayed else whole[0], replayed

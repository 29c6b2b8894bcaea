"""A request that is sent twice with one `Idempotency-Key` acts once."""

import hashlib
import json
import re
from collections.abc import Callable, Collection
from datetime import timedelta
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone

from characters.api.errors import Malformed
from characters.api.models import Receipt
from characters.api.operations import Call
from core.errors import Refusal
from core.messages import gettext_lazy as _

HEADER = "Idempotency-Key"
PATTERN = r"^[!-~]{1,255}$"
LIFE = timedelta(hours=24)


@transaction.atomic
def once(call: Call, body: bytes, act: Callable[[], Any], secrets: Collection[str]) -> tuple[Any, bool]:
    """The reply of `act`, and whether it is a replay. A refusal rolls back, and leaves the key unused."""
    request = call.request
    key = request.headers[HEADER]
    if not re.fullmatch(PATTERN, key):
        raise Malformed(_("A key is 1 to 255 ASCII characters, with no spaces."), HEADER)
    digest = hashlib.sha256(f"{request.method} {request.get_full_path()}\n".encode() + body).hexdigest()
    # Rows that another request is clearing are left to it, so that the two cannot wait for each other.
    expired = Receipt.objects.filter(created__lt=timezone.now() - LIFE)
    Receipt.objects.filter(pk__in=expired.select_for_update(skip_locked=True)).delete()
    # The row is the lock: a twin that arrives meanwhile waits here until this one commits.
    receipt, first = call.token.receipts.get_or_create(key=key, defaults={"request": digest})
    if not first:
        if receipt.request != digest:
            raise Refusal(_("This key was used for a different request."), HEADER)
        return json.loads(receipt.reply), True
    reply = act()
    kept = reply | dict.fromkeys(secrets) if secrets else reply
    # An update, not a save: the request may have revoked its own token, and the receipt with it.
    Receipt.objects.filter(pk=receipt.pk).update(reply=json.dumps(kept, cls=DjangoJSONEncoder))
    return reply, False

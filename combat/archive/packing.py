"""A campaign file's wrapping: gzipped JSON, with a format version and a checksum."""

import gzip
import hashlib
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic_core import from_json

from combat.upgrades import upgrade_file
from core.errors import Refusal, within
from core.formats import FORMAT_VERSION, OtherFormat
from core.messages import gettext_lazy as _

FORMAT = "roundpost-campaign"
MAX_BYTES = 50_000_000  # unpacked
MAX_CONTAINERS = 4_000_000  # far above a full file's; an empty list costs 20 times its bytes in memory
GZIP = b"\x1f\x8b"


def pack(campaign: dict[str, Any]) -> bytes:
    whole = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "checksum": _checksum(campaign),
        "campaign": campaign,
    }
    text = json.dumps(whole, ensure_ascii=False, separators=(",", ":")).encode()
    if len(text) > MAX_BYTES:
        raise Refusal(_("This campaign is over the 50 MB that a file holds. Ask for a backup of the server."))
    return gzip.compress(text, compresslevel=6, mtime=0)


def unpack(content: bytes) -> object:
    """The campaign in a file, in today's format. It may come unpacked, as some browsers save it."""
    whole = _decoded(_unzipped(content))
    if not isinstance(whole, dict) or whole.get("format") != FORMAT:
        raise _foreign()
    version = whole.get("version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise OtherFormat(_("This file comes from a newer Roundpost. Update this server to restore it."))
    try:
        sound = type(version) is int and version >= 1 and whole["checksum"] == _checksum(whole["campaign"])
    except (KeyError, ValueError):
        sound = False
    if not sound:
        raise damaged()
    with distrusted():
        upgrade_file(whole["campaign"], whole["version"])
    return whole["campaign"]


@contextmanager
def distrusted(*where: str | int) -> Iterator[None]:
    """Report any crash inside as a damaged file: upgrades and rules assume that their data is sound."""
    with within(*where):
        try:
            yield
        except Refusal:
            raise
        except Exception as error:
            raise damaged() from error


def damaged() -> Refusal:
    return Refusal(_("This file is damaged or incomplete. Download it again."))


def _foreign() -> Refusal:
    return Refusal(_("This is not a campaign file. Its name should end in .roundpost."))


def _unzipped(content: bytes) -> bytes:
    if content.startswith(GZIP) and len(content) <= MAX_BYTES:
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise damaged() from None
    if len(content) > MAX_BYTES:
        raise Refusal(_("A campaign file holds at most 50 MB, once unpacked."))
    return content.removeprefix(b"\xef\xbb\xbf")


def _decoded(text: bytes) -> object:
    # PostgreSQL cannot store a NUL, and we never write one.
    if text.count(b"[") + text.count(b"{") > MAX_CONTAINERS or rb"\u0000" in text.replace(rb"\\", b""):
        raise damaged()
    try:
        # Unlike `json`, this refuses lone surrogates, and stops at 200 levels.
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        if "recursion" in str(error):
            raise Refusal(_("This file is nested too deeply.")) from None
        raise (damaged() if FORMAT.encode() in text[:200] else _foreign()) from None


def _checksum(campaign: object) -> str:
    text = json.dumps(campaign, sort_keys=True, separators=(",", ":"), allow_nan=False)
    return hashlib.sha256(text.encode()).hexdigest()

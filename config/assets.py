"""Serves styles and scripts compressed and cacheable, with no `collectstatic` step.

All files sit under one prefix made from their contents. Browsers may keep them for ever, and relative
addresses in styles and modules need no rewriting.
"""

import hashlib
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from servestatic.compress import Compressor

# What dependencies ship and no page of ours asks for.
_UNUSED = [".*", "*~", "*.map", "redoc", "rest_framework"]


class FingerprintedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(name if settings.DEBUG else f"{fingerprint()}/{name}")


def _sources() -> dict[str, Path]:
    found: dict[str, Path] = {}
    for finder in finders.get_finders():
        for name, storage in finder.list(_UNUSED):
            found.setdefault(name, Path(storage.path(name)))
    return found


@cache
def fingerprint() -> str:
    digest = hashlib.sha256()
    for name, path in sorted(_sources().items()):
        digest.update(name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:12]


def collect() -> Path:
    """Copy and compress the files into the data folder, unless that is done. Returns the folder to serve."""
    root = Path(settings.DATA_DIR) / "static"
    current = root / fingerprint()
    if current.exists():
        return root
    root.mkdir(exist_ok=True)
    compressor = Compressor(quiet=True)
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        draft = Path(scratch, "static")
        draft.mkdir()
        for name, source in _sources().items():
            copy = draft / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
            if compressor.should_compress(name):
                compressor.compress(str(copy))
        with suppress(OSError):  # Another worker finished first.
            draft.rename(current)
    # The set before this one stays, for pages that were loaded before an upgrade.
    for old in sorted(root.iterdir(), key=lambda folder: folder.stat().st_mtime)[:-2]:
        shutil.rmtree(old, ignore_errors=True)
    return root

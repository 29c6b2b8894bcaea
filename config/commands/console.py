"""Files in and text out, for the commands that need no Django."""

import io
import os
import sys
from pathlib import Path

from core.errors import Refusal
from core.messages import gettext_lazy as _


def read_file(name: str, most: int) -> bytes:
    """Read a file, or stdin for `-`. It stops one byte past `most`, so the caller can refuse a long one."""
    try:
        if name == "-":
            return sys.stdin.buffer.read(most + 1)
        with Path(name).open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise Refusal(_("{file} cannot be read: {reason}", file=name, reason=error.strerror)) from None


def say(text: str, *, error: bool = False) -> None:
    """Print in UTF-8 whatever the console, and stay quiet if the reader has gone, as `head` does."""
    stream = sys.stderr if error else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

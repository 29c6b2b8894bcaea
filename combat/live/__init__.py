"""Live updates over server-sent events. This package carries HTML, and knows nothing of what it says."""

from combat.live.feed import Feed, stream
from combat.live.poller import wake

__all__ = ["Feed", "stream", "wake"]

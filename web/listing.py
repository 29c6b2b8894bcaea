"""Lists go on past a stored row that cannot be read."""

import logging
from collections.abc import Callable
from typing import TypeVar

from core.messages import gettext_lazy as _

logger = logging.getLogger(__name__)

T = TypeVar("T")

UNREADABLE = _("This is stored in a form that this server cannot read. Tell whoever runs the server.")


def if_readable(row: object, read: Callable[[], T]) -> T | None:
    """What `read` makes of a row. If it cannot be read, the log says why and the caller names it."""
    try:
        return read()
    except (ValueError, TypeError, KeyError):  # Shapes refuse with the first; plain data fails with the rest.
        logger.exception("%s %s cannot be read", type(row).__name__, getattr(row, "pk", ""))
        return None

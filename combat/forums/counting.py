"""How long a post is to each forum, which is rarely the number of its letters.

A post is measured piece by piece as it is filled, so no count of a whole may exceed that of its pieces.
"""

import html
import re
from collections.abc import Callable
from math import ceil

Count = Callable[[str, int], int]  # from a text and the forum's limit, how much of that limit the text takes

_SMF_COLUMN = 65_535  # bytes; SMF takes a higher limit only once its admin has widened the column
# Emoji always are. The four signs are only inside [nobbc], but are few enough to count everywhere.
_STORED_AS_ENTITY = re.compile(r"[\U00010000-\U0010ffff\[\]:@]")


def by_script(text: str, limit: int) -> int:
    """As JavaScript counts: an emoji is two characters."""
    return len(text.encode("utf-16-le")) // 2


def by_form(text: str, limit: int) -> int:
    """For a forum that we know no more of. A browser's form sends a line break as two characters."""
    return by_script(text, limit) + text.count("\n")


def phpbb(text: str, limit: int) -> int:
    """Characters after escaping for HTML. A line break is one."""
    return len(html.escape(text, quote=False).replace('"', "&quot;"))


def smf(text: str, limit: int) -> int:
    """Characters as sent. What SMF stores must also fit its column, or the post ends in a database error."""
    sent = len(text) + text.count("\n")
    if limit > _SMF_COLUMN:
        return sent
    stored = html.escape(text).replace("\n", "<br>").replace("\xa0", "&nbsp;")
    stored = _STORED_AS_ENTITY.sub(lambda found: f"&#{ord(found[0])};", stored)
    return max(sent, ceil(len(stored.encode()) * limit / _SMF_COLUMN))


def mybb(text: str, limit: int) -> int:
    """Bytes as sent. MyBB's editor adds a line break inside each end of a quotation."""
    added = text.count("[quote]") + text.count("[/quote]")
    return len(text.encode()) + text.count("\n") + 2 * added

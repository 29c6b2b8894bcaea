"""Escapes users' text, so that a forum does not turn it into tags, smilies, mentions or links."""

import re
from urllib.parse import quote

# An invisible character that breaks up a tag or smiley in phpBB, SMF and MyBB alike.
# SMF garbles it between two letters.
JOINER = "\u2060"

_TRIGGERS = re.compile(
    r"""
      [\[@]                         # tags, SMF's bullets, mentions
    | [;<](?!\ )                    # smilies, HTML
    | :(?!\ |\d\d\ )                # smilies, emoji and schemes, but no time of day
    | /(?![\ \d])                   # /me, closing tags
    | \((?=[A-Za-z]{1,3}\))         # (c), (tm)
    | &(?=\#|\w+;)                  # entities
    | \#(?=\w)                      # channels and tags
    | 8(?=[)-]) | \?(?=\?\?) | \^(?=[-_]) | =(?=[()])  # smilies without a colon
    | [-+](?=-) | \.(?=\.) | ,(?=,) | !(?=!!!)      # signs that a forum would join
    | \w(?=@|\.[^\W\d])             # e-mail addresses and bare links
    | [^\W\d](?=\.\d)
    """,
    re.VERBOSE,
)
_MARKDOWN = re.compile(r"[\\`*_~|\[\]<>#&$]|!$")
_MARKDOWN_OPENER = re.compile(r"^(\d*)((?<=\d)[.)]|(?<!\d)[-+=])")


def defused(text: str) -> str:
    """The text with `JOINER` inside anything that a forum would take for markup."""
    return _TRIGGERS.sub(lambda found: found[0] + JOINER, text)


def markdown(text: str) -> str:
    return _MARKDOWN.sub(lambda found: "\\" + found[0], defused(text))


def markdown_line(line: str) -> str:
    """Stop the start of a line from opening a list or underlining a heading."""
    return _MARKDOWN_OPENER.sub(r"\1\\\2", line)


def address(url: str) -> str:
    """A web address with nothing in it that could end a tag. Brackets round an IPv6 host must stay."""
    host = re.match(r"https?://\[[0-9a-fA-F:]+\]", url)
    start = host[0] if host else ""
    return start + quote(url[len(start) :], safe=":/?#&=%+")

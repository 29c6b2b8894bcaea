"""What a forum would make of a post, by real parsers."""

import re
from html.parser import HTMLParser

import bbcode
from markdown_it import MarkdownIt

JOINER = "\u2060"
BBCODE = ("phpbb", "smf", "mybb", "xenforo")
MARKDOWN = ("discourse", "discord")
# What the engines act on even outside tags: smilies, symbols, bullets, mentions, commands and bare links.
TRAPS = re.compile(
    r"[:;]-?[()DPox|?]|8-?\)|:\w+:|\?\?\?|\((?:c|r|tm)\)|\[[0xo+#*]\]|@\w|/me\b|://|www\.\w|&#\d", re.I
)


class Page(HTMLParser):
    """The text and the elements of some HTML, whose every element must be closed in order."""

    def __init__(self, markup):
        super().__init__()
        self.pieces, self.tags, self.links, self._inside = [], [], [], []
        self.feed(markup)
        self.close()
        assert not self._inside

    def handle_starttag(self, tag, attrs):
        if tag != "br":
            self.tags.append(tag)
            self._inside.append(tag)
        self.links += [value for name, value in attrs if name == "href"]
        if tag in ("br", "p"):
            self.pieces.append(("\n", ()))

    def handle_endtag(self, tag):
        assert tag == "br" or self._inside.pop() == tag

    def handle_data(self, data):
        self.pieces.append((data, tuple(self._inside)))

    @property
    def text(self):
        return " ".join("".join(text for text, _inside in self.pieces).replace(JOINER, "").split())

    def within(self, tag):
        return " ".join(text.replace(JOINER, "") for text, inside in self.pieces if tag in inside)


def _bbcode_parser():
    parser = bbcode.Parser(replace_cosmetic=False)
    for tag, element in {"size": "span", "spoiler": "details"}.items():
        parser.add_simple_formatter(tag, f"<{element}>%(value)s</{element}>")
    parser.add_simple_formatter("nobbc", "%(value)s")
    return parser


_BBCODE = _bbcode_parser()
_MARKDOWN = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])


def rendered(post, format):
    if format in BBCODE:
        # The parser would mend an unclosed tag in silence.
        inside = []
        for kind, tag, _options, _text in _BBCODE.tokenize(post):
            if kind == _BBCODE.TOKEN_TAG_START:
                inside.append(tag)
            elif kind == _BBCODE.TOKEN_TAG_END:
                assert inside.pop() == tag
        assert not inside
        return Page(_BBCODE.format(post))
    if format == "discourse":
        post = re.sub(r'(?ms)^\[details="([^"]+)"\]\n(.*?)\n\[/details\]$', r"\1\n\n\2", post)
        assert not re.search(r"(?<!\\)\[/?details", post)
    if format == "discord":
        post = re.sub(r"(?ms)^\|\|((?:\\.|[^|\\])*)\|\|$", r"\1", post)
        assert "|" not in re.sub(r"\\.", "", post)
    return Page(_MARKDOWN.render(post) if format in MARKDOWN else post)


def traps(post):
    """What a forum would act on in a post without a link."""
    return TRAPS.findall(re.sub(r"\\(.)", r"\1", post) if "[b]" not in post else post)


def counted(post, format):
    """The length that the forum compares with its limit, as seen on real phpBB, SMF and MyBB boards."""
    sent = post.replace("\n", "\r\n")
    if format == "phpbb":
        return sum({'"': 6, "&": 5, "<": 4, ">": 4}.get(letter, 1) for letter in post)
    if format == "mybb":
        return len(sent.replace("[quote]", "[quote]\r\n").replace("[/quote]", "\r\n[/quote]").encode())
    return len(post if format in MARKDOWN else sent)

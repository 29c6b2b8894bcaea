"""A forum post without its markup. Line breaks stay where they were, so that line numbers hold."""

import html
import re

_HTML_NAMES = "p|br|b|i|u|strong|em|span|div|small|font|ul|ol|li|h[1-6]|table|tr|td|th"
_HTML = re.compile(rf"<(?:{_HTML_NAMES})(?:\s[^<>]*)?/?>", re.I)
_HTML_TAG = re.compile(r"<(/?[a-z][a-z0-9]*)(?:\s[^<>]*)?/?>", re.I)
_BBCODE_TAG = re.compile(
    r"\[(/?(?:\*|b|i|u|s|br|hr|h[1-6]|size|colou?r|font|center|centre|left|right|justify|align|indent|quote|code"
    r"|spoiler|hide|details|list|ul|ol|li|table|tr|td|th|url|img|nobbc|sub|sup|glow|shadow|pre|tt))"
    r"(?:[=: ][^\[\]\n]{0,300})?\]",
    re.I,
)
_MARKDOWN = re.compile(r"\*\*.{1,200}\*\*|__.{1,200}__|^```|^\*\w[^*\n]{1,60}\*", re.M)
_MARKDOWN_MARK = re.compile(r"\\([!-/:-@\[-`{-~])|\*+|__|~~|`+|\|\|")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});", re.I)
_UNSEEN = re.compile("[\u200b\u200e\u200f\u2060\ufeff\xad]|\x1b\\[[0-9;]{0,20}m")  # and Discord's colours

BREAK = "\v"  # a break that a tag makes within a line of the source
_STANDS_FOR = {
    **dict.fromkeys(("br", "hr", "/p", "/div", "/tr", "/li", *(f"/h{n}" for n in range(1, 7))), BREAK),
    **dict.fromkeys(("*", "li"), f"{BREAK}• "),
    **dict.fromkeys(("/td", "/th"), "\t"),
}


def visible(text: str) -> str:
    return _UNSEEN.sub("", text)


def _tag(found: re.Match[str]) -> str:
    return _STANDS_FOR.get(found[1].lower(), "")


def unmarked(text: str) -> str:
    """One kind of markup is removed, so that what looks like another inside a name is kept."""
    if _HTML.search(text):
        text = _HTML_TAG.sub(_tag, text)
    elif _BBCODE_TAG.search(text):
        text = _BBCODE_TAG.sub(_tag, text)
    elif _MARKDOWN.search(text):
        text = re.sub(r"(?m)^ *\* ", "• ", text)
        text = _MARKDOWN_MARK.sub(lambda found: found[1] or "", text)
    # Word joiners go last: they are what keeps our own posts' text from passing for markup.
    return visible(_ENTITY.sub(lambda found: html.unescape(found[0]), text))

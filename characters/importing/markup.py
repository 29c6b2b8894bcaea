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
_BOLD_LINE = re.compile(r"^[ #>-]*\*\*.{1,200}\*\*.*", re.M)
_SPOILER = re.compile(r'\[(?:spoiler|details|hide)="?([^\[\]\n"]{1,60})"?\]', re.I)
_PICTURE = re.compile(r"\[img[^\[\]\n]{0,60}\][^\[\]\s]{1,500}\[/img\]", re.I)
_MARKDOWN_MARK = re.compile(r"\\([!-/:-@\[-`{-~])|\*+|__|~~|`+|\|\|")
# `~~Ada~~` alone on its line is a decorated heading.
_STRUCK = re.compile(
    r"\[s\][^\n]{0,200}?\[/s\]|<(s|del|strike)>[^\n]{0,200}?</\1>"
    r"|(?!^~~[^~:\n]{1,200}~~$)(?<![~\\])~~\w[^~\n]{0,200}(?<![ \\])~~(?!~)",
    re.I | re.M,
)
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});", re.I)
_UNSEEN = re.compile("[\u200b\u200e\u200f\u2060\ufeff\xad]|\x1b\\[[0-9;]{0,20}m")  # and Discord's colours

BREAK = "\v"  # a break that a tag makes within a line of the source
STRONG = "\x02"  # where bold, large or centred text begins
_STANDS_FOR = {
    **dict.fromkeys(("b", "strong", "u", "size", "center", "centre", "color", "colour", "font"), STRONG),
    **{f"h{n}": STRONG * (8 - n) for n in range(1, 7)},
    **dict.fromkeys(("br", "hr", "/p", "/div", "/tr", "/li", *(f"/h{n}" for n in range(1, 7))), BREAK),
    **dict.fromkeys(("*", "li"), f"{BREAK}• "),
    **dict.fromkeys(("/td", "/th"), "\t"),
}


def visible(text: str) -> str:
    return _UNSEEN.sub("", text)


def _tag(found: re.Match[str]) -> str:
    return _STANDS_FOR.get(found[1].lower(), "")


def _without_markdown(text: str) -> str:
    text = re.sub(r"(?m)^( *)\* ", r"\1• ", text)
    return _MARKDOWN_MARK.sub(lambda found: found[1] or STRONG * found[0].startswith(("**", "__")), text)


def unmarked(text: str) -> str:
    """Remove the post's own kind of markup. What looks like another kind may be part of a name."""
    if _HTML.search(text):
        text = _HTML_TAG.sub(_tag, _STRUCK.sub("", text))
    elif _BBCODE_TAG.search(text):
        text = _SPOILER.sub(rf"{BREAK}{STRONG}\1{BREAK}", _PICTURE.sub("", _STRUCK.sub("", text)))
        text = _BBCODE_TAG.sub(_tag, text)
    elif _MARKDOWN.search(text):
        return _plain(_without_markdown(_STRUCK.sub("", text)))
    # A line that opens in Markdown's bold was pasted from another place than the rest.
    return _plain(_BOLD_LINE.sub(lambda found: _without_markdown(found[0]), text))


def _plain(text: str) -> str:
    # Word joiners go last: they are what keeps our own posts' text from passing for markup.
    return visible(_ENTITY.sub(lambda found: html.unescape(found[0]), text))

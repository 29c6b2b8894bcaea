"""Tells a character's name from the other headings of a post."""

import re

from characters.importing.lexicon import topics
from characters.importing.lines import Line
from characters.importing.words import SECTIONS, TITLE, WORD, words_of

_TRIMMED = re.compile(r"^[^\w\"„']+|[^\w\"”')]+$")
_EPITHET = re.compile(r", | [-–—|] | [(\[]")
_SENTENCE = re.compile(r"(?:\w{3}\.|[!?…])$|[.!?] .* .*[.!?]")


def is_section(text: str) -> bool:
    """Whether this heads a part of a sheet, as `Combat skills` does."""
    words = words_of(text)
    return len(words) <= 4 and (SECTIONS.match(words) or bool(topics.get(text)))


def heading_name(text: str) -> str:
    """The name that this line would give as a heading. Empty if it cannot be one."""
    if len(text) > 120 or _SENTENCE.search(text.strip()):
        return ""
    text = _TRIMMED.sub("", TITLE.sub("", text))
    name = _EPITHET.split(text)[0].strip()
    if re.search("[:/]", name) or len(name) > 60 or len(name.split()) > 6 or is_section(name):
        return ""
    return name if any(map(str.isalpha, name)) else ""


def is_proper(name: str, least_words: int = 1) -> bool:
    """Whether it has a name's capitals, as `Bor the Tall` and `Wolf 2` have."""
    words = WORD.findall(name)
    return len(words) >= least_words and words[0][0].isupper() and not words[-1][0].islower()


def likeness_to_name(text: str, line: Line, in_story: bool) -> tuple[int, ...]:
    """Sorts rival headings, the likeliest name highest. Empty for one that cannot be a name."""
    name = heading_name(text)
    opens = line.gap and line.below and not line.below.gap and len(text.split()) <= 3
    if not name or not (line.style or name[0].isupper() or opens):
        return ()
    is_chapter = in_story and bool(line.below and len(line.below.text) > 60)
    size = 10 - len(line.style) if "#" in line.style else len(line.style)
    introduces = text.endswith(":") and bool(line.below and line.below.gap)
    titled = bool(TITLE.search(text))
    return is_proper(name), titled, not is_chapter, not introduces, size, line.gap, is_proper(name, 2)

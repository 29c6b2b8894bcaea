import re
from datetime import UTC, datetime

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from combat.forums import Document, declaration_post, preview, round_post, together, write
from combat.forums.document import Narration
from core.messages import LANGUAGES
from tests.combat.forums.fights import HIT, cases, duel, reports, strike
from tests.combat.forums.forums import BBCODE, JOINER, MARKDOWN, Page, rendered, traps

MARKED_UP = (*BBCODE, *MARKDOWN, "html")
PIECES = [
    *"[]()<>*_~`|\\#-+=!&:;/@.8\"' $^?1aé😀",
    *["[b]", "[/b]", "[/quote]", "[/size]", "[url=x]", "[/nobbc]", "[/details]", "[x]", "[*]", "||", "**"],
    *["@everyone", ":)", "8)", "8-)", ":P", ":smile:", "(c)", "(tm)", "/me ", "&amp;", "&#91;", "1. ", "O0"],
    *["<img src=x>", "<@1>", "www.example.com", "http://example.com/a", "bob@example.com", "[a](b)", "{who}"],
]
names = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=6)
    .map(lambda pieces: " ".join("".join(pieces)[:60].split()))
    .filter(bool)
)


def fight_with(name):
    data = duel([strike(name, "Bor", HIT, weapon=name), strike("Bor", name, HIT)], first=name, title=name)
    data["combatants"][0]["side"] = name
    return together(round_post(report, working=True) for report in reports(data))


@settings(derandomize=True, max_examples=80, deadline=None)
@given(names)
@example("[b]Bob[/quote] @everyone :)")
@example("...")
def test_any_name_shows_as_typed_and_changes_no_markup(name):
    tame, wild = fight_with("Zed"), fight_with(name)
    for format in MARKED_UP:
        (post,) = write(wild, format, "en", 60_000)
        expected, page = rendered(write(tame, format, "en", 60_000)[0], format), rendered(post, format)
        assert page.tags == expected.tags
        assert page.text.count(name) >= expected.text.count("Zed") > 5
        assert f"{name} strikes at Bor ({name})" in page.text
        assert format == "html" or not traps(post)
        assert not re.search(rf"\w{JOINER}+\w", post)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(names, min_size=1, max_size=3))
def test_narration_makes_nothing_but_emphasis_paragraphs_and_links_to_its_addresses(lines):
    def unmarked(text):
        return re.sub(r"[*_\s]", "", text)

    narration = "\n".join(lines)
    for format in MARKED_UP:
        (post,) = write(Document([Narration(narration)]), format, "en")
        page = rendered(post, format)
        assert set(page.tags) <= {"p", "em", "strong", "a"}
        assert len(page.links) <= narration.count("http://")
        assert page.text == Page(write(Document([Narration(narration)]), "html", "en")[0]).text
        assert unmarked(page.text) == unmarked(narration)


@pytest.mark.parametrize("language", LANGUAGES)
def test_our_own_wording_triggers_nothing(language):
    fights = [reports(case, deadline=datetime(2027, 8, 8, 8, 8, tzinfo=UTC)) for case in cases()]
    assert len(fights) > 20
    document = together(round_post(report, working=True) for fight in fights for report in fight[:3])
    for format in (*BBCODE, *MARKDOWN):
        (post,) = write(document, format, language, 10_000_000)
        assert not traps(post)
        assert not set(rendered(post, format).tags) & {"ol", "ul", "table", "s", "code", "a"}


def test_the_traps_are_caught_where_nothing_defuses_them():
    (post,) = write(declaration_post("@everyone :) (roll 8)", 1, []), "text", "en")
    assert traps(post) == ["@e", ":)", "8)"]


def test_smf_gets_email_addresses_as_literal_text():
    (post,) = write(declaration_post("bob@example.com[/nobbc]", 1, []), "smf", "en")
    assert post.count("[/nobbc]") == 1
    assert "[nobbc]bob@example.com[/nobbc][/nobbc]" in post.replace(JOINER, "")


def test_characters_that_spoil_a_post_are_dropped():
    narration = Narration(f"a\u200bb{JOINER}c\x00\ud800\u202ed\fe")
    assert write(Document([narration]), "mybb", "en") == ["abcd\ne"]


@pytest.mark.parametrize("format", MARKED_UP)
@pytest.mark.parametrize("url", ["https://example.com/r/a_b-8/1/", "http://[::1]:8000/r/1/"])
def test_the_link_is_the_only_one_and_works(format, url):
    report = reports(duel([]), url=url, narration="See www.example.org or bob@example.org")[1]
    (post,) = write(round_post(report), format, "en")
    assert url in post
    assert len(rendered(post, format).links) == 1


@pytest.mark.parametrize("format", [*MARKED_UP, "text"])
@pytest.mark.parametrize("around", ["See {}.", "(A map: {})", "*{}*, then", "_{}_"])
def test_an_address_in_narration_is_a_link_that_can_be_copied(format, around):
    url = "https://example.org/_maps_/ford-8.png?a=1&b=2"
    (post,) = write(Document([Narration(around.format(url))]), format, "en")
    assert post.replace("&amp;", "&").count(url) == (2 if format == "html" else 1)
    assert format == "text" or rendered(post, format).links == [url]


@pytest.mark.parametrize("format", MARKED_UP)
def test_an_address_with_accents_and_brackets_shows_as_typed(format):
    (post,) = write(Document([Narration("(https://example.org/Győr_(vár))")]), format, "en")
    page = rendered(post, format)
    assert page.text == "(https://example.org/Győr_(vár))"
    assert page.links == ["https://example.org/Gy%C5%91r_%28v%C3%A1r%29"]


def test_smf_gets_no_low_quotation_mark_to_show_as_commas():
    assert write(Document([Narration("„Állj!”")]), "smf", "en") == ['"Állj!”']


@pytest.mark.parametrize("text", ["3+-2", "Well,, no", "Run!!!!", "Why????", "So... no", "a -- b", "(c)"])
def test_discourses_typographer_rewrites_nothing(text):
    typographer = MarkdownIt("commonmark", {"typographer": True}).enable("replacements")
    (post,) = write(Document([Narration(text)]), "discourse", "en")
    assert Page(typographer.render(text)).text != text
    assert Page(typographer.render(post)).text == text


def test_a_face_of_signs_is_no_emoji_on_discourse():
    assert write(Document([Narration("^_^")]), "discourse", "en") == [f"^{JOINER}\\_^"]


def test_only_web_addresses_become_links():
    report = reports(duel([]), url="javascript:alert(1)")[1]
    assert "javascript" not in preview(round_post(report), "en")


def test_the_preview_needs_no_inline_style_or_script():
    markup = preview(fight_with("<script>alert(1)</script>"), "en")
    assert set(Page(markup).tags) <= {"h3", "h4", "p", "strong", "em", "small", "details", "summary"}
    assert "style=" not in markup

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combat.forums import FORMATS, Document, round_post, together, write
from combat.forums.document import Block, Narration
from core.errors import Refusal
from tests.combat.forums.fights import brawl, duel, reports, strike
from tests.combat.forums.forums import counted, rendered


def read(part, format):
    return part if format == "text" else rendered(part, format).text


def squeezed(text):
    """Without what a split adds: numbering, a repeated title, and white space."""
    titles = r"Who fights|Rules in use|The working|Harmed this round|Ready for round \d+"
    return re.sub(rf"Part \d+ of \d+|({titles}):?|[\s*]", "", text)


def assert_splits_cleanly(document, format, limit):
    (whole,) = write(document, format, "en", 10_000_000)
    parts = write(document, format, "en", limit)
    for number, part in enumerate(parts, 1):
        assert counted(part, format) <= limit
        assert len(parts) == 1 or read(part, format).startswith(f"Part {number} of {len(parts)}")
    texts = [read(part, format) for part in parts]
    assert "".join(map(squeezed, texts)) == squeezed(read(whole, format))
    assert format == "text" or "".join(texts).count("*") == read(whole, format).count("*")
    return parts


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("limit", [500, 2000])
def test_thirty_combatants_split_into_numbered_parts_with_nothing_cut_or_lost(format, limit):
    fight = reports(brawl(30, 2), url="https://example.com/r/1/")
    document = together(round_post(report, working=True) for report in fight)
    assert len(assert_splits_cleanly(document, format, limit)) > 3


def test_the_forums_own_limit_is_the_default():
    document = round_post(reports(brawl(30, 1))[1], working=True)
    assert len(write(document, "phpbb", "en")) == 1
    assert write(document, "discord", "en") == write(document, "discord", "en", 2000)
    assert len(write(document, "discord", "en")) > 1


def test_a_split_falls_between_lines():
    document = round_post(reports(brawl(30, 1))[1])
    lines = set(write(document, "text", "en")[0].splitlines())
    assert all(set(part.splitlines()[1:]) <= lines for part in write(document, "text", "en", 500))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("prose", ["Árvíztűrő **tükör** [b]fúró. ", "[<&@", "ő", "😀"])
def test_one_very_long_emphasised_paragraph_splits_outside_its_markup(format, prose):
    narration = f"*A{prose * (1500 // len(prose))}z*"
    parts = assert_splits_cleanly(Document([Narration(narration)]), format, 500)
    assert len(parts) > 3
    for part in parts:
        assert part.endswith("*") if format == "text" else len(rendered(part, format).within("em")) > 0


def test_a_long_paragraph_begins_under_its_heading_and_stops_after_a_sentence():
    report = reports(duel([]), narration="The rain falls on the ford. " * 100)[1]
    first = write(round_post(report), "text", "en", 500)[0]
    assert "Round 1" in first
    assert first.endswith("on the ford.")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.text("ab *_[.\n:@ő", min_size=1, max_size=40), st.sampled_from(list(FORMATS)), st.integers(500, 900)
)
def test_any_narration_splits_cleanly(prose, format, limit):
    assert_splits_cleanly(Document([Narration(prose * 60)]), format, limit)


@pytest.mark.parametrize("format", FORMATS)
def test_an_overlong_title_and_link_still_fit(format):
    report = reports(duel([], title='"@' * 30), url="https://example.com/" + "a" * 600)[1]
    assert max(counted(part, format) for part in write(round_post(report), format, "en", 500)) <= 500


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("length", [150, 400, 1200])
def test_long_addresses_in_narration_split_cleanly(format, length):
    assert_splits_cleanly(
        Document([Narration(f"See https://example.org/{'a' * length} now. " * 4)]), format, 500
    )


@pytest.mark.parametrize("format", ["discord", "phpbb", "smf", "mybb", "text"])
@pytest.mark.parametrize("prose", ["The rain falls. ", "The rain falls.\n", "x"])
def test_a_heading_and_the_small_print_never_stand_apart_from_the_round(format, prose):
    """Narration of every length moves the split over each line of two rounds."""
    fight = reports(duel([strike("Ada", "Bor")], []), url="https://example.com/r/1/")[1:]
    limit = 2000 if format == "discord" else 600
    for length in range(0, limit + 200, limit // 60):
        narration = prose * (length // len(prose))
        document = together(round_post(replace(report, narration=narration)) for report in fight)
        for part in write(document, format, "en", limit):
            assert counted(part, format) <= limit
            blocks = [block for block in part.split("\n\n") if not re.search(r"Part \d+ of", block)]
            assert "Working and dice" not in blocks[0]
            assert part.count("Working and dice") == part.count("Fingerprint of")
            assert "The ford" not in blocks[-1]


def test_a_last_line_that_fills_a_part_gives_its_end_to_the_small_print():
    document = Document([Narration("The rain falls. " * 122), Block(["Secret: " + "a" * 64], "small")])
    first, second = write(document, "discord", "en")
    assert first.count("rain") == 121
    assert second == "*Part 2 of 2*\n\nThe rain falls.\n\nSecret: " + "a" * 64


def test_a_limit_too_small_for_a_post_is_refused():
    with pytest.raises(Refusal, match="at least 500"):
        write(Document([]), "text", "en", 499)

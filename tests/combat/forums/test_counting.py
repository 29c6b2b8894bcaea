"""Parts are as long as each board allows, and no longer."""

import pytest

from combat.forums import FORMATS, Document, round_post, together, write
from combat.forums.document import Narration
from tests.combat.forums.fights import brawl, reports
from tests.combat.forums.forums import counted

BOARDS = ("phpbb", "smf", "mybb")
PROSE = {
    "short lines": "a" * 49 + "\n",
    "paragraphs": "Ők várnak.\n\n",
    "speech": '"Stand back," she said. "It is mine."\n',
    "ampersands": "Salt & iron <3 & more > less. ",
    "accents": "Árvíztűrő tükörfúrógép. „Zażółć gęślą jaźń”.\n",
    "emoji": "The wolf bites 🐺🔥 ",
}


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("a\nb", {"phpbb": 3, "smf": 4, "mybb": 4, "xenforo": 4, "text": 4, "discourse": 3, "discord": 3}),
        ('He said "no".', {"phpbb": 23, "smf": 13, "mybb": 13}),
        ("Salt & iron <3>", {"phpbb": 25, "smf": 15, "mybb": 15}),
        ("It's Győző", {"phpbb": 10, "smf": 10, "mybb": 12}),
        ("A wolf 🐺", {"phpbb": 8, "smf": 8, "mybb": 11, "discord": 9}),
        ("[quote]a[/quote]", {"phpbb": 16, "smf": 16, "mybb": 20}),
    ],
)
def test_each_forum_counts_in_its_own_way(text, counts):
    assert {format: FORMATS[format].count(text, 20_000) for format in counts} == counts


@pytest.mark.parametrize("format", BOARDS)
@pytest.mark.parametrize("prose", PROSE.values(), ids=PROSE)
@pytest.mark.parametrize("own_limit", [None, 5000])
def test_a_full_part_just_fits(format, prose, own_limit):
    limit = own_limit or FORMATS[format].limit
    parts = write(Document([Narration(prose * (limit // len(prose) + 50))]), format, "en", own_limit)
    assert limit - 100 < counted(parts[0], format) <= limit
    assert max(counted(part, format) for part in parts) <= limit


def test_399_lines_of_49_letters_are_two_posts_on_smf():
    assert len(write(Document([Narration(PROSE["short lines"] * 399)]), "smf", "en")) == 2


def test_mybbs_editor_has_room_to_lengthen_every_quotation():
    document = together([round_post(reports(brawl(2, 1))[1], working=True)] * 90)
    first, *_others = write(document, "mybb", "en")
    assert first.count("[quote]") > 50
    assert 65_000 < counted(first, "mybb") <= 65_535


@pytest.mark.parametrize(("sign", "stored", "limit"), [('"', 6, None), ("🐺", 9, None), ("ő", 2, 60_000)])
def test_a_part_fits_the_65535_bytes_in_which_smf_stores_it(sign, stored, limit):
    first, *_others = write(Document([Narration(sign * 40_000)]), "smf", "en", limit)
    assert 65_000 < first.count(sign) * stored < 65_535


def test_an_smf_whose_limit_is_past_that_has_a_wider_column():
    assert len(write(Document([Narration("ő" * 70_000)]), "smf", "en", 70_000)) == 1

import unicodedata

import pytest

from tests.characters.importing.samples import given, refused, warnings

HUNGARIAN = """\
Név: Szűcs Előd
Kaszt: íjász
Harci sebesség: nagyon jó
Kitartás: rossz
Fegyveres harc: kitűnő
Vért: könnyűvért
Pajzs: nincs
"""
ELOD = {
    "character_class": "íjász",
    "speed": "very_good",
    "endurance": "poor",
    "armed": "excellent",
    "armour": "light",
    "shield": False,
}


def each_line(pattern):
    return "\n".join(pattern.format(*line.split(": ")) for line in HUNGARIAN.splitlines())


@pytest.mark.parametrize(
    "post",
    [
        *map(each_line, ["{}: {}", "{}:{}", "{} : {}", "{} - {}", "{} – {}", "{}={}", "{}\t{}", "{} {}"]),
        *map(each_line, ["{}.....{}", "- {}: {}", "1. {}: {}", "{}:\n{}", "> {}: {}\n", "{}: {}   "]),
        *map(each_line, ["[b]{}:[/b] {}", "[COLOR=#f00][B]{}[/B][/COLOR]: [i]{}[/i]", "[*]{}: {}"]),
        *map(each_line, ["**{}:** {}", "* **{}**: {}", "<p><b>{}:</b>&nbsp;{}</p>"]),
        HUNGARIAN.replace("\n", ", ").rstrip(", "),
        HUNGARIAN.replace("\n", " "),
        each_line("{} - \x1b[31m{}\x1b[0m"),
        HUNGARIAN.replace("\n", "<br>").replace("ő", "&#337;"),
        HUNGARIAN.replace("Kitartás", "KITARTAS").replace("kitűnő", "Kituno."),
        unicodedata.normalize("NFD", HUNGARIAN),
    ],
)
def test_a_sheet_reads_the_same_however_it_is_posted(post):
    assert given(post, "segments") == {"Szűcs Előd": ELOD}


@pytest.mark.parametrize(
    "line", ["Siła: 1 050 Siła Woli: 550", "sila 1 050 sila woli 550", "Siła - 1050 pkt | SW - 550"]
)
def test_a_line_may_hold_several_fields(line):
    assert given(f"Imię: Iga\n{line}") == {"Iga": {"strength": 1050, "willpower": 550}}


def test_a_sentence_that_lists_fields_is_no_header():
    assert given("Name: Ada\nShe has wit, luck, speed, wisdom\nHP: 9") == {"Ada": {"hp": 9}}


def test_character_heads_a_name_only_where_nothing_else_does():
    assert given("Name: Ada\nCharacter: gloomy\nLuck: 1") == {"Ada": {"luck": 1}}
    assert list(given("Character: Ada\nLuck: 1\nCharacter: Bor")) == ["Ada", "Bor"]


def test_a_hedged_choice_is_pointed_out():
    assert warnings("Név: Előd\nErő: jó+", "segments") == ['Line 2 (Strength): "jó+" is read as: good.']


def test_each_name_begins_a_sheet():
    assert given("Name: Ada\nLuck: 1\n\nName: Bor\nLuck: 2") == {"Ada": {"luck": 1}, "Bor": {"luck": 2}}


def test_stories_and_unknown_fields_are_ignored_aloud():
    post = "Name: Ada\nRace: elf Luck: 7 Mana: 30\nStrength runs in the family.\nHorse strength: 700"
    assert given(post) == {"Ada": {"luck": 7}}
    assert warnings(post) == [
        'Line 2: Ignored: "Race: elf".',
        'Line 2: Ignored: "Mana: 30".',
        'Line 3: Ignored: "Strength runs in the family.".',
        'Line 4: Ignored: "Horse strength: 700".',
    ]


@pytest.mark.parametrize(
    ("said", "mount"),
    [
        ("lekki koń", {"type": "light", "species": "horse"}),
        ("Iskra (ciężki, lekki pancerz)", {"name": "Iskra", "type": "heavy", "armour": "light"}),
        ("\nImię: Iskra\nTyp: lekki", {"name": "Iskra", "type": "light"}),
        ("tak", {}),
        ("brak", None),
    ],
)
def test_a_mount_in_a_few_words(said, mount):
    assert given(f"Imię: Iga\nWierzchowiec: {said}\nSiła: 5") == {"Iga": {"mount": mount, "strength": 5}}


@pytest.mark.parametrize("said", ["kard, íj (lőfegyver)", "\n- kard\n- íj (lőfegyver)"])
def test_a_list_on_one_line_or_several(said):
    post = f"Név: Előd\nFegyverek: {said}\nSebek: 3 (vágás), 1"
    weapons = [{"name": "kard"}, {"name": "íj", "kind": "shoot"}]
    wounds = [{"severity": 3, "note": "vágás"}, {"severity": 1}]
    assert given(post, "segments") == {"Előd": {"weapons": weapons, "wounds": wounds}}
    assert '"kard" is read as: melee' in warnings(post, "segments")[0]


@pytest.mark.parametrize(
    ("post", "reason"),
    [
        ("Erő: jó", "Line 1 (Name): This is required."),
        ("Once upon a time", "No sheet was found"),
    ],
)
def test_a_post_with_nobody_to_import_is_refused(post, reason):
    assert reason in refused(post, "segments")

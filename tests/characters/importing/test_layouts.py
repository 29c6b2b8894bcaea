"""Sheets in the layouts that forums use. ` / ` stands for a new line."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given as for_any
from hypothesis import settings
from hypothesis import strategies as st

from tests.characters.importing.samples import given, reading, warnings

WHOLE_POSTS = {
    f"{file.stem}{number}": post
    for file in sorted(Path(__file__).with_name("posts").glob("*.toml"))
    for number, post in enumerate(tomllib.loads(file.read_text(encoding="utf-8"))["post"], 1)
}


@pytest.mark.parametrize("post", WHOLE_POSTS.values(), ids=WHOLE_POSTS)
def test_a_whole_messy_post(post):
    right = {
        name: {**sheet, "mount": None} if sheet.get("mount") is False else sheet
        for name, sheet in post["sheets"].items()
    }
    assert given(post["text"], post["ruleset"]) == right


def lines(text):
    return text.replace(" / / ", "\n\n").replace(" / ", "\n")


def spells(*names):
    return [{"name": name, "kind": "spell"} for name in names]


@pytest.mark.parametrize(
    ("post", "names"),
    [
        ("Imię: Radomir / Nazwisko: Kruk", ["Radomir Kruk"]),
        (
            "Nazwisko: Kruk / Imię: Radomir / Siła: 1 / Nazwisko: Wrona / Imię: Jan",
            ["Radomir Kruk", "Jan Wrona"],
        ),
        ("Keresztnév: Béla / Vezetéknév: Kun", ["Kun Béla"]),
        ("Imię: Radomir Kruk / Nazwisko: Kruk", ["Radomir Kruk"]),
        ("Imię: Radomir / Nazwisko: brak", ["Radomir"]),
        ("imię;nazwisko;PŻ / Jan;Kruk;5", ["Jan Kruk"]),
        ("### Bendegúz / ÉP: 1800", ["Bendegúz"]),
        ("Név: Ada / ÉP: 1800 / [b]Kun Béla[/b] / ÉP: 900", ["Ada", "Kun Béla"]),
        ("Név: Ada / ÉP: 1800 / / [b]Kun Béla[/b] / Erő: 900", ["Ada", "Kun Béla"]),
        ("Név: Ada / ÉP: 1800 / / [b]Harcművészet[/b] / Erő: 900", ["Ada"]),
        ("Ada / ÉP: 1800 / / Zsófi / Erő: 900", ["Ada", "Zsófi"]),
        ("[b]Zsófi[/b] / Név: Kis Zsófi / ÉP: 1", ["Kis Zsófi"]),
        ("Name: Ada / Pet: / Name: Tibbles / / Luck: 4", ["Ada"]),
    ],
)
def test_where_names_come_from(post, names):
    assert list(given(lines(post))) == names


@pytest.mark.parametrize(
    ("ruleset", "line", "fields"),
    [
        ("fallathan", "Broń: miecz", {"weapon": "one_handed"}),
        ("fallathan", "Broń: miecz (dwuręczny)", {"weapon": "two_handed"}),
        ("fallathan", "Broń: szabla i tarcza", {"weapon": "one_handed", "shield": True}),
        ("fallathan", "Broń: długi łuk, sztylet", {"weapon": "long_bow", "carried": ["small"]}),
        ("fallathan", "Zbroja: skórzana", {"armour": "light"}),
        ("fallathan", "Zbroja: ciężka kolczuga", {"armour": "heavy"}),
        ("fallathan", "Tarcza: drewniana", {"shield": True}),
        ("fallathan", "Katedra: natury", {"main": "nature", "predisposition": "magical"}),
        ("fallathan", "PŻ: 1800/2400", {"hp": 2400, "hp_lost": 600}),
        ("fallathan", "PŻ: 2.000", {"hp": 2000}),
        ("fallathan", "Jeździectwo: 4/10", {"riding": 4}),
        ("fallathan", "Siła: 450+50=500", {"strength": 500}),
        ("fallathan", "Wierzchowiec: Płotka", {"mount": {"name": "Płotka"}}),
        ("segments", "Vért: teljes bőrvért", {"armour": "leather"}),
        ("segments", "Vért: láncing", {"armour": "light"}),
        ("segments", "Pajzs: nem használ", {"shield": False}),
        ("segments", "Ügyeség: jó", {"dexterity": "good"}),
        ("segments", "Erő: kivló", {"strength": "excellent"}),
        ("segments", "Erő - jó, de csak ha nem fáradt", {"strength": "good"}),
        ("segments", "Weapons: crossbow", {"weapons": [{"name": "crossbow", "kind": "shoot"}]}),
        ("segments", "Broń: kij", {"weapons": [{"name": "kij", "blunt": True}]}),
        (
            "segments",
            "Fegyverek: hosszúíj, dobótőr",
            {"weapons": [{"name": "hosszúíj", "kind": "shoot"}, {"name": "dobótőr", "kind": "throw"}]},
        ),
    ],
)
def test_ordinary_words_are_read_and_shown_as_a_guess(ruleset, line, fields):
    post = f"Name: A\n{line}"
    assert given(post, ruleset) == {"A": fields}
    assert {doubt.kind for doubt in reading(post, ruleset).doubts.listed} == {"guess"}


def test_full_hit_points_need_no_question():
    post = "Imię: A\nPŻ: 2400/2400"
    assert (given(post), warnings(post)) == ({"A": {"hp": 2400}}, [])


@pytest.mark.parametrize("item", ["{}", "- {}", "[*]{}", "1. {}", "[b]{}[/b]"])
@pytest.mark.parametrize("heading", ["{}:", "{}:\n", "[b]{}[/b]", "## {}\n"])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_list_under_a_heading(heading, item, between):
    def listed(title, *items):
        return "\n".join([heading.format(title), *map(item.format, items)])

    parts = [listed("Varázslatok", "Tűzgolyó", "Jégpajzs"), listed("Felszerelés", "Kard", "Pajzs", "Láncing")]
    assert given(between.join(["Név: A", *parts, "Erő: jó"]), "segments") == {
        "A": {
            "powers": spells("Tűzgolyó", "Jégpajzs"),
            "weapons": [{"name": "Kard"}],
            "shield": True,
            "armour": "light",
            "strength": "good",
        }
    }


@pytest.mark.parametrize(
    ("post", "fields"),
    [
        (
            "Spells: / [b]Haste[/b] / Twice as fast, for a while. / [b]Sleep[/b]",
            {"powers": spells("Haste", "Sleep")},
        ),
        ("Spells: / Speed / Sleep: for an hour", {"powers": spells("Speed", "Sleep")}),
        ("Weapons: / sword / Favourite food: stew / Hobby: / fishing", {"weapons": [{"name": "sword"}]}),
        ("Gear: mail shirt, tent, sword belt / Armour: leather", {"armour": "leather"}),
        ("Felszerelés: sátor, dobókocka, bőr erszény, pajzs nélkül", {}),
    ],
)
def test_a_list_takes_only_what_belongs_in_it(post, fields):
    assert given(lines(f"Name: A / {post}"), "segments") == {"A": fields}


def test_a_field_above_a_name_is_that_characters_and_is_pointed_out():
    post = lines("Név: Előd / Erő: kiváló / / Kaszt: orgyilkos / Név: Zsófi")
    assert given(post, "segments") == {
        "Előd": {"strength": "excellent"},
        "Zsófi": {"character_class": "orgyilkos"},
    }
    assert warnings(post, "segments") == ['Line 4: "Kaszt: orgyilkos" is read as: part of this sheet: Zsófi.']


PLOTKA = {"name": "Płotka", "armour": "light"}


@pytest.mark.parametrize(
    ("post", "sheets"),
    [
        (
            "Wierzchowiec: koń / Imię: Płotka / Zbroja: lekka",
            {"A": {"mount": {"species": "horse", **PLOTKA}}},
        ),
        ("Wierzchowiec: koń / Zbroja: lekka", {"A": {"mount": {"species": "horse"}, "armour": "light"}}),
        (
            "Zbroja: ciężka / Wierzchowiec: Płotka / Zbroja: lekka / Jeździectwo: 2",
            {"A": {"armour": "heavy", "mount": PLOTKA, "riding": 2}},
        ),
        (
            "Wierzchowiec: /   Imię: Płotka /   PŻ: 3000 /   Zbroja: lekka / PŻ: 5",
            {"A": {"mount": PLOTKA, "hp": 5}},
        ),
        ("Wierzchowiec: Płotka / Imię: B", {"A": {"mount": {"name": "Płotka"}}, "B": {}}),
        (
            "Siła: 1 / Wierzchowiec: lekki / Imię: B / Siła: 2",
            {"A": {"strength": 1, "mount": {"type": "light"}}, "B": {"strength": 2}},
        ),
    ],
)
def test_the_lines_under_a_mount(post, sheets):
    assert given(lines(f"Imię: A / {post}")) == sheets


@pytest.mark.parametrize(
    "story",
    [
        "Backstory: He took a new name: Greycloak.",
        "Backstory: He had one great strength: loyalty.",
        "He had one great strength: loyalty.",
        "History / She took a new / name: Greycloak. Nobody asked why.",
        "Backstory: / / Name: Greycloak, they called him, and it stuck for the rest of his life.",
        "Wygląd: Wysoki. Jego największa siła: spokój.",
        "Előtörténet: / Erő: ez volt minden, amit az apjától tanult.",
    ],
)
def test_a_story_is_ignored_whatever_colons_it_has(story):
    result = reading(lines(f"Name: A / {story} / Speed: good"), "segments")
    assert [(entry.name, entry.given) for entry in result.entries] == [("A", {"speed": "good"})]
    assert {doubt.kind for doubt in result.doubts.listed} == {"ignored"}


HEADS = ["Imię: {}", "[b]{}[/b]", "### {}", "{}", "Imię: {}\n"]
FIELDS = {"Siła": "strength", "Szczęście": "luck", "PŻ": "hp", "Poziom": "level"}
LAYOUT = st.tuples(
    st.sampled_from(HEADS), st.lists(st.sampled_from(list(FIELDS)), min_size=1, unique=True), st.booleans()
)


@settings(max_examples=100)
@for_any(layouts=st.lists(LAYOUT, min_size=2, max_size=3))
def test_no_value_reaches_another_character_without_a_question(layouts):
    names = ["Iga Vey", "Jan Rook", "Ota Lis"]
    sheets = []
    for number, (head, labels, name_last) in enumerate(layouts, 1):
        fields = [f"{label}: {number}" for label in labels]
        name = head.format(names[number - 1])
        sheets.append("\n".join([*fields, name] if name_last and head == HEADS[0] else [name, *fields]))
    result = reading("\n\n".join(sheets))
    found = {entry.name: entry.given for entry in result.entries}
    right = {
        names[index]: {FIELDS[label]: index + 1 for label in labels}
        for index, (_head, labels, _last) in enumerate(layouts)
    }
    assert found == right or any(doubt.is_question for doubt in result.doubts.listed)


GOOD, POOR = {"strength": "good"}, {"speed": "poor"}


@pytest.mark.parametrize(
    ("post", "sheets"),
    [
        ("# Roster / ## 1. Hale / Erő: jó / ## 2. Mouse / Speed: poor", {"Hale": GOOD, "Mouse": POOR}),
        ("Mai vendégek: / / Vezér / Erő: jó / / farkas / Erő: jó", {"Vezér": GOOD, "farkas": GOOD}),
        ("IV. Béla / Erő: jó / / ~~Csenge~~ / Erő: jó", {"IV. Béla": GOOD, "Csenge": GOOD}),
        ("Név: Ada / Erő: jó / / Név: / Speed: poor", {"Ada": GOOD}),
        ("Név: Ada / / Lova / Név: Csillag / Speed: poor / / Erő: jó", {"Ada": GOOD}),
        ("Name: Ada / / Mentor: / Name: Bram / / Strength: good", {"Ada": GOOD}),
        ("Name: Ada / Erő: jó / / My second: / Name: Bram / Speed: poor", {"Ada": GOOD, "Bram": POOR}),
        ("Név\tAda\tErő\tjó / Speed\tpoor\tPajzs\tvan", {"Ada": GOOD | POOR | {"shield": True}}),
    ],
)
def test_each_value_stays_with_its_owner(post, sheets):
    assert given(lines(post), "segments") == sheets


@pytest.mark.parametrize(
    ("ruleset", "text", "sheet"),
    [
        ("segments", "Erő/Gyorsaság: jó/rossz", GOOD | POOR),
        ("segments", "Jó: erő és célzás / Rossz: gyorsaság", GOOD | POOR | {"aiming": "good"}),
        ("segments", "**Strength:** ~~poor~~ good", GOOD),
        ("segments", "Weapon of choice: bow", {"weapons": [{"name": "bow", "kind": "shoot"}]}),
        ("segments", "Gear: buckler · gambeson", {"shield": True, "armour": "leather"}),
        ("fallathan", "Siła: [s]400[/s] 450", {"strength": 450}),
        ("fallathan", "Siła: 300 -> 350", {"strength": 350}),
        ("fallathan", "Siła ⇒ 350 / Mądrość [400]", {"strength": 350, "wisdom": 400}),
        ("fallathan", "S: 500 | W: 450 | ZR: 300", {"dexterity": 300}),
        (
            "fallathan",
            "Strength 450, mace, shield",
            {"strength": 450, "weapon": "one_handed", "shield": True},
        ),
        ("fallathan", "III. Ekwipunek / - tarcza", {"shield": True}),
        ("fallathan", "IV. Wierzchowiec / Imię: Kasztan", {"mount": {"name": "Kasztan"}}),
        ("fallathan", "Nazwisko: nieznane / Strength bonus: 5", {}),
    ],
)
def test_other_ways_to_write_a_field(ruleset, text, sheet):
    assert given(lines(f"Name: Ada / {text}"), ruleset) == {"Ada": sheet}

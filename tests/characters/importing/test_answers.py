"""What cannot be read is asked about, and the answers change what is read."""

import pytest

from tests.characters.importing.samples import given, reading, warnings


def answered(source, *replies, ruleset="fallathan"):
    """Answer the doubts one after another: with an option's label, with `=` and typed text, or not at all."""
    answers = {}
    for index, reply in enumerate(replies):
        doubt = reading(source, ruleset, answers).doubts.listed[index]
        keys = {str(label): key for key, label in doubt.options.items()}
        if reply:
            answers[doubt.key] = reply if reply.startswith("=") else keys[reply]
    return {entry.name: entry.given for entry in reading(source, ruleset, answers).entries}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Erő: óriási", 'Line 2 (Strength): "óriási" is not understood'),
        ("Erő - jó/kitűnő", 'Line 2 (Strength): "jó/kitűnő" is not understood'),
        ("Erő: nem túl jó", 'Line 2 (Strength): "nem túl jó" is not understood'),
        ("Célzás: jó", "Line 3 (Aiming): This is given twice"),
        ("Sebek: 9", "Line 2 (Wounds from earlier fights): This must be at most 7."),
        ("Kaszt: " + "nagyon " * 12, "Line 2 (Class): This is too long."),
    ],
)
def test_a_line_that_cannot_be_read_does_not_stop_the_rest(line, reason):
    post = f"Név: Előd\n{line}\nCélzás: rossz\nPajzs: van\nNév: Bor\nErő: jó"
    sheets = given(post, "segments")
    assert (sheets["Előd"]["shield"], sheets["Bor"]) == (True, {"strength": "good"})
    assert "strength" not in sheets["Előd"]
    (warning,) = [one for one in warnings(post, "segments") if one.endswith("It is left out.")]
    assert warning.startswith(reason)


def test_one_bad_item_leaves_the_rest_of_its_list():
    sheet = given("Név: Előd\nSebek: 2, régi heg, 9, 1", "segments")["Előd"]
    assert sheet == {"wounds": [{"severity": 2}, {"severity": 1}]}


@pytest.mark.parametrize(
    ("source", "replies", "sheets"),
    [
        ("Name: A\nWeapon: sword", ["two-handed weapon"], {"A": {"weapon": "two_handed"}}),
        ("Name: A\nWeapon: sword", ["leave it out"], {"A": {}}),
        ("Name: A\nArmour: magic", ["heavy armour"], {"A": {"armour": "heavy"}}),
        ("Name: A\nHP: lots", ["=1 900"], {"A": {"hp": 1900}}),
        ("Name: A\nHP: 5/9", ["9"], {"A": {"hp": 9}}),
        ("Name: A\nRiding: 12", ["=10"], {"A": {"riding": 10}}),
        ("Name: A\nLuck: 1\nLuck: 2", ["2"], {"A": {"luck": 2}}),
        ("Name: A\nBrawn: 700", ["Strength"], {"A": {"strength": 700}}),
        ("Name: A\nGear: Doombringer", ["Weapon: polearm"], {"A": {"weapon": "polearm"}}),
        (
            "Name: A\nPredisposition: magical",
            ["School of Nature"],
            {"A": {"predisposition": "magical", "main": "nature"}},
        ),
        (
            "Name: A\nMount: light\nArmour: heavy",
            ["the mount's"],
            {"A": {"mount": {"type": "light", "armour": "heavy"}}},
        ),
        ("Name: A\nMount: light\nName: B", ["a new character"], {"A": {"mount": {"type": "light"}}, "B": {}}),
        (
            "Name: A\nHP: 1\n\nLevel: 2\nName: B",
            ["part of this sheet: A"],
            {"A": {"hp": 1, "level": 2}, "B": {}},
        ),
        ("Name: A\nHP: 1\n### Wren\nLuck: 2", ["a character's name"], {"A": {"hp": 1}, "Wren": {"luck": 2}}),
        ("Name: A\nHP: 1\n### Old Ways\nLuck: 2", ["part of this sheet: A"], {"A": {"hp": 1, "luck": 2}}),
        ("Luck: 1", ["=Ada"], {"Ada": {"luck": 1}}),
        ("Name: A\nLuck: 1\nName: A\nLuck: 2", ["=B"], {"A": {"luck": 1}, "B": {"luck": 2}}),
        ("name,hp,luck\nA,x,1\nB,2,3", [None], {"A": {"luck": 1}, "B": {"hp": 2, "luck": 3}}),
        ("name;hp\nA;2.000", ["2000"], {"A": {"hp": 2000}}),
        ("name,hp\nA,1,050\nB,2", [None], {"B": {"hp": 2}}),
    ],
)
def test_an_answer_settles_the_line(source, replies, sheets):
    assert answered(source, *replies) == sheets


def test_a_typed_answer_that_will_not_do_says_why():
    post = "Name: A\nHP: lots"
    (doubt,) = reading(post, answers={}).doubts.listed
    (again,) = reading(post, answers={doubt.key: "=many"}).doubts.listed
    assert (str(again.error), again.is_open) == ('"many" is not a whole number.', True)


def test_a_sheet_without_a_name_gives_nothing_to_the_one_above():
    post = "Imię: Ota\nSiła: 400\n-----\nSiła: 700\nPŻ: 2600"
    assert given(post) == {"Ota": {"strength": 400}}
    assert "This sheet is left out." in warnings(post)[-1]

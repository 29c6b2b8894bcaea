import pytest

from core.errors import Refusal
from core.shapes import parse
from rules.fallathan.house import FallathanHouse
from rules.fallathan.mount import Mount
from rules.fallathan.sheet import FallathanSheet


def figures(thing, house=None):
    return {str(label): str(value) for label, value in thing.derived(house or FallathanHouse())}


@pytest.mark.parametrize(
    ("sheet", "path"),
    [
        ({"predisposition": "magical"}, "main"),
        ({"main": "nature"}, "main"),
        ({"predisposition": "magical", "main": "nature", "secondary": "small"}, "secondary"),
        ({"secondary": "nature"}, "secondary"),
        ({"secondary": "one_handed"}, "secondary"),
        ({"weapon": "two_handed", "off_hand": "small"}, "off_hand"),
        ({"weapon": "long_bow", "shield": True}, "shield"),
        ({"off_hand": "small", "shield": True}, "shield"),
        ({"riding": 11}, "riding"),
        ({"hp_lost": 2001}, "hp_lost"),
        ({"mount": {"species": "dragon"}}, "mount.species"),
    ],
)
def test_an_illegal_sheet_is_refused_at_the_field(sheet, path):
    with pytest.raises(Refusal) as refused:
        parse(FallathanSheet, sheet).check(FallathanHouse())
    assert refused.value.problems[0].path == path


def test_a_sheet_derives_its_thresholds():
    derived = figures(
        parse(FallathanSheet, {"hp": 2001, "dexterity": 1100, "carried": ["polearm", "pistol"]})
    )
    assert derived["Disabled below"] == "401"
    assert [derived[f"To hit: {name}"] for name in ("one-handed weapon", "polearm", "pistol")] == [
        "1000",
        "800",
        "200",
    ]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("base", "3000 700 700 500 750"), ("light", "2700 600 600 600 850"), ("heavy", "3300 800 800 400 650")],
)
def test_a_mounts_figures_follow_from_its_type(kind, expected):
    assert " ".join(list(figures(Mount(type=kind)).values())[:5]) == expected


@pytest.mark.parametrize(
    ("house", "path"),
    [
        ({"critical_luck": 900}, "critical_luck"),
        ({"area_share": 0}, "area_share"),
        ({"pistol": {"damage": 99999}}, "pistol.damage"),
        ({"species": [{"name": "Horse"}]}, "species[0].name"),
        ({"effects": [{"name": "Acid"}, {"name": "acid"}]}, "effects[1].name"),
        ({"manoeuvres": [{"name": "Gash", "effect": "frozen"}]}, "manoeuvres[0].effect"),
    ],
)
def test_absurd_house_rules_are_refused(house, path):
    with pytest.raises(Refusal) as refused:
        parse(FallathanHouse, house)
    assert refused.value.problems[0].path == path


def test_changing_one_figure_of_a_weapon_keeps_the_rest():
    assert parse(FallathanHouse, {"long_bow": {"to_hit": 5}}).long_bow.dump() == {
        "to_hit": 5,
        "damage": 200,
        "long": True,
    }

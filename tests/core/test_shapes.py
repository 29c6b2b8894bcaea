from typing import Annotated

import pytest

from core.errors import Refusal, within
from core.messages import gettext_lazy as _
from core.shapes import Ask, Flag, Shape, Title, Whole, differences, gm_fields, parse


class Item(Shape):
    name: Annotated[Title, Ask(_("Name"))]
    cursed: Annotated[Flag, Ask(_("Cursed"), gm_only=True)] = False


class Bag(Shape):
    size: Annotated[Whole, Ask(_("Size"), choices={1: _("small")})] = 1
    items: Annotated[tuple[Item, ...], Ask(_("Items"))] = ()


def test_names_that_look_the_same_are_the_same():
    assert parse(Item, {"name": " Gyo\u030bző \n Kis"}).name == "Győző Kis"


def test_every_problem_is_told_with_its_place():
    with pytest.raises(Refusal) as caught, within("bags", 2):
        parse(Bag, {"size": True, "items": [{"name": " "}, {"name": "a\x00"}, {}]})
    assert list(map(str, caught.value.problems)) == [
        "bags[2].size: This must be a whole number.",
        "bags[2].items[0].name: This is required.",
        "bags[2].items[1].name: This holds a control character. Type it again.",
        "bags[2].items[2].name: This is required.",
    ]


def test_a_dump_keeps_the_defaults_and_a_brief_leaves_them_out():
    item = Item(name="Rope")
    assert (item.dump(), item.brief()) == ({"name": "Rope", "cursed": False}, {"name": "Rope"})


def test_the_gms_fields_are_found_at_any_depth():
    bag = Bag(items=[{"name": "Rope", "cursed": False}, {"name": "Ring", "cursed": True}])
    assert list(gm_fields(bag)) == [("items", 1, "cursed")]


def test_differences_are_worded():
    found = differences(Bag(), Bag(size=2, items=[{"name": "Ring", "cursed": True}]))
    assert [tuple(map(str, row)) for row in found] == [
        ("Size", "small", "2"),
        ("Items", "–", "Ring (Cursed)"),
    ]

"""Pages refuse a count of dice that the action cannot use."""

import pytest
from django.http import QueryDict

from rules.fallathan.actions import Cast, FallathanRuling, Shoot
from rules.fallathan.called import CalledTest
from rules.segments.actions import Melee, SegmentsRuling
from web.forms.shapes import ShapeForm

PICKS = {"combatants": {"a": "Ada", "b": "Bor"}}


@pytest.mark.parametrize(
    ("shape", "others", "field", "usable"),
    [
        (Melee, "target=a", "dice-attack", [2]),
        (Melee, "target=a&paired=on", "dice-defence", [2, 4]),
        (Melee, "target=a&paired=on", "dice-shield", [1]),
        (SegmentsRuling, "", "dice-attack", [2]),
        (Shoot, "target=a", "dice-hit", [1]),
        (Shoot, "target=a&both=on", "dice-endurance", [1, 2]),
        (Cast, "target=a&area=on&targets=a&targets=b", "dice-hit", [1]),
        (Cast, "target=a&area=on&targets=a&targets=b", "dice-panic", [1, 2]),
        (FallathanRuling, "", "dice-damage", [1]),
        (CalledTest, "attribute=luck", "dice", [1]),
        (CalledTest, "attribute=luck&against=b", "dice", [1, 2]),
    ],
)
def test_only_a_count_that_can_be_used_is_taken(shape, others, field, usable):
    for count in range(6):
        form = ShapeForm(shape, QueryDict(f"{others}&{field}={'5 ' * count}"), picks=PICKS, partial=True)
        assert list(form.errors) == ([] if count in (0, *usable) else [field])


def test_the_refusal_says_how_many_are_wanted():
    form = ShapeForm(Melee, QueryDict("target=a&dice-attack=5 6 7"), picks=PICKS, partial=True)
    assert form.errors["dice-attack"] == ["Dice given: 3. This roll takes 2."]

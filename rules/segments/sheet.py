"""The sheet of the segment system: eight grades, gear, and what a character can do."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from core.messages import Message, joined, pgettext_lazy, verbatim
from core.messages import gettext_lazy as _
from core.shapes import Ask, Flag, Sentence, Shape, Title, Whole, Words
from rules.engine.sheet import Figure, House, Sheet
from rules.segments.vocabulary import VOCABULARY

Grade = Literal["very_poor", "poor", "average", "good", "very_good", "excellent", "legendary"]
Armour = Literal["none", "leather", "light", "heavy"]
Part = Literal["head", "neck", "torso", "arms", "hands", "legs"]


class GradeFigures(NamedTuple):
    segments: int
    stamina: int
    skill: int
    pain_limit: int


GRADES: dict[Grade, GradeFigures] = {
    "very_poor": GradeFigures(3, 5, 3, 6),
    "poor": GradeFigures(3, 6, 3, 6),
    "average": GradeFigures(4, 7, 4, 7),
    "good": GradeFigures(4, 8, 5, 7),
    "very_good": GradeFigures(5, 9, 6, 8),
    "excellent": GradeFigures(6, 10, 7, 9),
    "legendary": GradeFigures(7, 11, 8, 10),
}
GRADE_NAMES: dict[Grade, Message] = {
    "very_poor": _("very poor"),
    "poor": _("poor"),
    "average": _("average"),
    "good": _("good"),
    "very_good": _("very good"),
    "excellent": _("excellent"),
    "legendary": _("legendary"),
}
ARMOUR_NAMES: dict[Armour, Message] = {
    "none": pgettext_lazy("segments", "no armour"),
    "leather": pgettext_lazy("segments", "leather armour"),
    "light": pgettext_lazy("segments", "light armour"),
    "heavy": pgettext_lazy("segments", "heavy armour"),
}
PART_NAMES: dict[Part, Message] = {
    "head": _("head"),
    "neck": _("neck"),
    "torso": _("torso"),
    "arms": _("arms"),
    "hands": _("hands"),
    "legs": _("legs"),
}
WEAPON_KINDS = {"melee": _("melee"), "shoot": _("shooting"), "throw": _("throwing")}
POWER_KINDS = {"ability": _("ability"), "spell": _("spell"), "potion": _("potion")}
POWER_EFFECTS = {"shadow_dance": _("shadow dance")}
WORST_WOUND = 7
MAX_WOUNDS = 200


class Wound(Shape):
    severity: Annotated[Whole, Field(ge=1, le=WORST_WOUND), Ask(_("Severity"))]
    note: Annotated[Sentence, Ask(_("Note"))] = ""


def _spelled_out(wounds: Any) -> Any:
    """Scripts may give wounds as their sum, or as a list of severities."""
    if type(wounds) is int and 0 <= wounds <= 100:
        worst, rest = divmod(wounds, WORST_WOUND)
        wounds = [WORST_WOUND] * worst + [rest] * bool(rest)
    if isinstance(wounds, list):
        return [{"severity": wound} if isinstance(wound, int) else wound for wound in wounds]
    return wounds


Wounds = Annotated[tuple[Wound, ...], Field(max_length=MAX_WOUNDS), BeforeValidator(_spelled_out)]


class Weapon(Shape):
    name: Annotated[Title, Ask(_("Name"))]
    kind: Annotated[Literal["melee", "shoot", "throw"], Ask(_("Used for"), choices=WEAPON_KINDS)] = "melee"
    blunt: Annotated[Flag, Ask(_("Blunt"))] = False


class Power(Shape):
    """An ability, spell or potion that a player can pick as an action."""

    name: Annotated[Title, Ask(_("Name"))]
    kind: Annotated[Literal["ability", "spell", "potion"], Ask(_("Kind"), choices=POWER_KINDS)] = "ability"
    effect: Annotated[Literal["shadow_dance"] | None, Ask(_("Effect"), choices=POWER_EFFECTS)] = None
    segments: Annotated[Whole | None, Field(ge=1, le=20), Ask(_("Spell's segments"))] = None
    uses: Annotated[Whole | None, Field(ge=0, le=99), Ask(_("Uses in a fight"))] = None
    cooldown: Annotated[Whole | None, Field(ge=0, le=99), Ask(_("Rounds between uses"))] = None
    lasting: Annotated[Flag, Ask(_("Lasting"))] = False


def _graded(label: Message) -> Ask:
    return Ask(label, choices=GRADE_NAMES, group=_("Grades"))


GEAR = _("Gear")


class SegmentsSheet(Sheet):
    game = _("Segment system")
    vocabulary = VOCABULARY

    character_class: Annotated[Words, Ask(_("Class"))] = ""
    speed: Annotated[Grade, _graded(pgettext_lazy("segments", "Speed"))] = "average"
    endurance: Annotated[Grade, _graded(pgettext_lazy("segments", "Endurance"))] = "average"
    dexterity: Annotated[Grade, _graded(pgettext_lazy("segments", "Dexterity"))] = "average"
    strength: Annotated[Grade, _graded(pgettext_lazy("segments", "Strength"))] = "average"
    pain_tolerance: Annotated[Grade, _graded(_("Pain tolerance"))] = "average"
    armed: Annotated[Grade, _graded(_("Armed combat"))] = "average"
    unarmed: Annotated[Grade, _graded(_("Unarmed combat"))] = "average"
    aiming: Annotated[Grade, _graded(_("Aiming"))] = "average"
    armour: Annotated[Armour, Ask(pgettext_lazy("segments", "Armour"), choices=ARMOUR_NAMES, group=GEAR)] = (
        "none"
    )
    shield: Annotated[Flag, Ask(_("Shield"), group=GEAR)] = False
    bracer: Annotated[Flag, Ask(_("Bracer"), group=GEAR)] = False
    covers: Annotated[
        tuple[Part, ...], Field(max_length=6), Ask(_("Armour covers"), choices=PART_NAMES, group=GEAR)
    ] = tuple(PART_NAMES)
    weapons: Annotated[tuple[Weapon, ...], Field(max_length=20), Ask(_("Weapons"))] = ()
    powers: Annotated[tuple[Power, ...], Field(max_length=40), Ask(_("Abilities, spells and potions"))] = ()
    wounds: Annotated[Wounds, Ask(_("Wounds from earlier fights"))] = ()

    @property
    def segments(self) -> int:
        return GRADES[self.speed].segments

    @property
    def stamina(self) -> int:
        return GRADES[self.endurance].stamina - (self.armour == "light")

    @property
    def pain_limit(self) -> int:
        return GRADES[self.pain_tolerance].pain_limit

    @property
    def still_hurt(self) -> bool:
        return bool(self.wounds)

    def derived(self, house: House) -> list[Figure]:
        dexterity = GRADES[self.dexterity].skill
        return [
            Figure(_("Segments a round"), self.segments),
            Figure(_("Stamina"), self.stamina),
            Figure(_("Pain limit"), self.pain_limit),
            Figure(_("Armed potential"), dexterity + GRADES[self.armed].skill),
            Figure(_("Unarmed potential"), dexterity + GRADES[self.unarmed].skill),
            Figure(_("Ranged attack"), dexterity + GRADES[self.aiming].skill),
            Figure(_("Defence against missiles"), dexterity),
        ]

    def shown(self, house: House) -> list[Figure]:
        return [*self.derived(house), *([Figure(_("Wounds"), self._hurt)] if self.wounds else [])]

    def summary(self) -> Message:
        speed = verbatim("{label} {value}", label=_("Segments"), value=self.segments)
        parts = (self.character_class, speed, ARMOUR_NAMES[self.armour])
        hurt = verbatim("{label} {value}", label=_("Wounds"), value=self._hurt) if self.wounds else None
        return joined(filter(None, (*parts, hurt)), " · ")

    @property
    def _hurt(self) -> str:
        return f"{sum(wound.severity for wound in self.wounds)}/{self.pain_limit}"

"""House rules: our figures for the gaps in the original rules. Each campaign may change them."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from core.errors import Refusal
from core.messages import Message, pgettext_lazy
from core.messages import gettext_lazy as _
from core.shapes import Ask, Flag, Picks, Shape, Title, Whole, Words
from rules.engine.sheet import House
from rules.fallathan.afflictions import EFFECT_NAMES, LOST_TURNS, effect_label, key_of
from rules.fallathan.terms import (
    ARMOUR_NAMES,
    ATTRIBUTE_NAMES,
    HIT_POINTS,
    WEAPON_NAMES,
    Attribute,
    HitPoints,
    Score,
)

Shift = Annotated[Whole, Field(ge=-1000, le=1000)]
ToHit = Annotated[Shift, Ask(pgettext_lazy("fallathan", "To hit"))]
PerTurn = Annotated[Whole, Field(ge=0, le=10_000)]
Name = Annotated[Title, Ask(_("Name"))]
DAMAGE = pgettext_lazy("fallathan", "Damage")

SPECIES_NAMES = {"horse": _("horse")}


def species_label(name: str) -> Message | str:
    return SPECIES_NAMES.get(name.casefold(), name)


class WeaponFigures(Shape):
    to_hit: ToHit = 0
    damage: Annotated[Whole, Field(ge=0, le=2000), Ask(DAMAGE)] = 0


class ShootingFigures(WeaponFigures):
    long: Annotated[Flag, Ask(_("Long: 2 actions a turn"))] = False


class Protection(Shape):
    stops: Annotated[Whole, Field(ge=0, le=2000), Ask(_("Off the damage"))] = 0
    dodge: Annotated[Shift, Ask(pgettext_lazy("fallathan", "Dodge"))] = 0


class Manoeuvre(Shape):
    name: Name
    to_hit: ToHit = 0
    damage: Annotated[Whole, Field(ge=-2000, le=2000), Ask(DAMAGE)] = 0
    effect: Annotated[Words, Ask(_("Effect"), suggest="effects", names=EFFECT_NAMES)] = ""
    effect_from: Annotated[Whole, Field(ge=0, le=100), Ask(_("From a success of (%)"))] = 80


class HouseEffect(Shape):
    name: Annotated[Title, Ask(_("Name"), names=EFFECT_NAMES)]
    to_hit: ToHit = 0
    dodge: Annotated[Shift, Ask(pgettext_lazy("fallathan", "Dodge"))] = 0
    tests: Annotated[Shift, Ask(_("Other tests"))] = 0
    damage: Annotated[PerTurn, Ask(_("Damage each turn"))] = 0
    healing: Annotated[PerTurn, Ask(_("Healing each turn"))] = 0
    turns: Annotated[Whole | None, Field(ge=1, le=100), Ask(_("Turns"), blank=_("the whole fight"))] = None


class Species(Shape):
    """A kind of mount. Its luck is its rider's. The defaults are the original's horse."""

    name: Name
    strength: Annotated[Score, Ask(ATTRIBUTE_NAMES["strength"])] = 700
    endurance: Annotated[Score, Ask(ATTRIBUTE_NAMES["endurance"])] = 700
    dexterity: Annotated[Score, Ask(ATTRIBUTE_NAMES["dexterity"])] = 500
    speed: Annotated[Score, Ask(ATTRIBUTE_NAMES["speed"])] = 750
    intelligence: Annotated[Score, Ask(ATTRIBUTE_NAMES["intelligence"])] = 200
    wisdom: Annotated[Score, Ask(ATTRIBUTE_NAMES["wisdom"])] = 300
    perception: Annotated[Score, Ask(ATTRIBUTE_NAMES["perception"])] = 500
    willpower: Annotated[Score, Ask(ATTRIBUTE_NAMES["willpower"])] = 300
    charisma: Annotated[Score, Ask(ATTRIBUTE_NAMES["charisma"])] = 200
    hp: Annotated[HitPoints, Ask(HIT_POINTS)] = 3000
    might: Annotated[Shift, Ask(_("Strength against humanoids"))] = 500
    hardiness: Annotated[Shift, Ask(_("Endurance against fatigue, weather and poison"))] = 200


HORSE = Species(name="horse")
TESTS, WEAPONS, PROTECTION = _("Tests and turns"), _("Weapons"), _("Protection")
FULL_WEAPONS = _("To hit and damage count only in a fight under the full rules.")
FULL_PROTECTION = _("Armour and shields count only in a fight under the full rules.")


def _weapon(key: str) -> Ask:
    return Ask(WEAPON_NAMES[key], group=WEAPONS)


def _attribute(label: Message, help: Message | None = None) -> Ask:
    return Ask(label, help, choices=ATTRIBUTE_NAMES, group=TESTS)


class FallathanHouse(House):
    critical_luck: Annotated[Whole, Field(ge=0, le=250), Ask(_("Critical luck up to"), group=TESTS)] = 50
    critical_bad_luck: Annotated[
        Whole, Field(ge=751, le=1001), Ask(_("Critical bad luck from"), group=TESTS)
    ] = 951
    initiative: Annotated[Attribute, _attribute(_("Initiative: d1000 plus"))] = "speed"
    melee_damage: Annotated[Attribute, _attribute(_("Damage of blows and throws"))] = "strength"
    shot_damage: Annotated[Attribute, _attribute(_("Damage of shots"))] = "dexterity"
    dodge: Annotated[Attribute, _attribute(_("A dodge tests"))] = "dexterity"
    area_share: Annotated[
        Whole, Field(ge=1, le=100), Ask(_("Each target's share of an area spell (%)"), group=TESTS)
    ] = 50
    aim: Annotated[Whole, Field(ge=0, le=1000), Ask(_("Bonus for aiming"), group=TESTS)] = 100
    ammunition: Annotated[Whole, Field(ge=0, le=999), Ask(_("Usual ammunition"), group=TESTS)] = 20
    healing: Annotated[PerTurn, Ask(_("Healing, unless the GM says"), group=TESTS)] = 200
    last_chances: Annotated[Whole, Field(ge=1, le=9), Ask(_("Last-chance rolls in a fight"), group=TESTS)] = 1
    starts_loaded: Annotated[Flag, Ask(_("Weapons start loaded"), group=TESTS)] = False

    unarmed: Annotated[WeaponFigures, _weapon("unarmed")] = WeaponFigures()
    small: Annotated[WeaponFigures, _weapon("small")] = WeaponFigures(to_hit=50, damage=100)
    one_handed: Annotated[WeaponFigures, _weapon("one_handed")] = WeaponFigures(damage=200)
    two_handed: Annotated[WeaponFigures, _weapon("two_handed")] = WeaponFigures(to_hit=-100, damage=350)
    polearm: Annotated[WeaponFigures, _weapon("polearm")] = WeaponFigures(to_hit=-50, damage=250)
    thrown: Annotated[WeaponFigures, _weapon("thrown")] = WeaponFigures(damage=100)
    short_bow: Annotated[ShootingFigures, _weapon("short_bow")] = ShootingFigures(damage=100)
    long_bow: Annotated[ShootingFigures, _weapon("long_bow")] = ShootingFigures(damage=200, long=True)
    crossbow: Annotated[ShootingFigures, _weapon("crossbow")] = ShootingFigures(damage=250, long=True)
    pistol: Annotated[ShootingFigures, _weapon("pistol")] = ShootingFigures(damage=200)
    long_gun: Annotated[ShootingFigures, _weapon("long_gun")] = ShootingFigures(damage=350, long=True)
    two_weapons: Annotated[Shift, Ask(_("To hit with two weapons"), group=WEAPONS, intro=FULL_WEAPONS)] = -100

    light_armour: Annotated[Protection, Ask(ARMOUR_NAMES["light"], group=PROTECTION)] = Protection(
        stops=80, dodge=-50
    )
    heavy_armour: Annotated[Protection, Ask(ARMOUR_NAMES["heavy"], group=PROTECTION)] = Protection(
        stops=160, dodge=-100
    )
    shield: Annotated[Protection, Ask(_("shield"), group=PROTECTION, intro=FULL_PROTECTION)] = Protection(
        stops=40
    )
    shield_needs_hand: Annotated[Flag, Ask(_("A shield needs a free hand"), group=PROTECTION)] = True

    manoeuvres: Annotated[
        tuple[Manoeuvre, ...],
        Field(max_length=50),
        Ask(_("Manoeuvres"), _("Special attacks that anyone can declare. Each may bring an effect.")),
    ] = ()
    effects: Annotated[
        tuple[HouseEffect, ...],
        Field(max_length=50),
        Ask(_("Effects"), _("Damage and healing come at the end of each turn.")),
    ] = (
        HouseEffect(name="burning", to_hit=-50, damage=100, turns=2),
        HouseEffect(name="bleeding", damage=50, turns=3),
        HouseEffect(name="poisoned", to_hit=-50, dodge=-50, tests=-50, damage=30, turns=5),
    )
    species: Annotated[tuple[Species, ...], Field(max_length=50), Ask(_("Mounts other than the horse"))] = ()

    @model_validator(mode="before")
    @classmethod
    def _rows_keep_their_defaults(cls, data: Any) -> Any:
        """Fill in the defaults of a weapon's other figures when only some are given."""
        if not isinstance(data, dict):
            return data
        usual = {name: info.default for name, info in cls.model_fields.items()}
        return {
            key: {**usual[key].dump(), **value}
            if isinstance(value, dict) and isinstance(usual.get(key), Shape)
            else value
            for key, value in data.items()
        }

    @model_validator(mode="after")
    def _names_are_sound(self) -> Self:
        for field, built_in in (("manoeuvres", ()), ("effects", LOST_TURNS), ("species", (HORSE.name,))):
            taken = set(built_in)
            for index, row in enumerate(getattr(self, field)):
                if row.name.casefold() in taken:
                    raise Refusal(_('The name "{name}" is taken.', name=row.name), field, index, "name")
                taken.add(row.name.casefold())
        for index, manoeuvre in enumerate(self.manoeuvres):
            name = manoeuvre.effect
            if name and self.effect_called(name) is None:
                why = _('The house rules have no effect called "{name}".', name=name)
                raise Refusal(why, "manoeuvres", index, "effect")
        return self

    def weapon(self, key: str) -> WeaponFigures:
        figures: WeaponFigures = getattr(self, key)
        return figures

    def armour(self, key: str) -> Protection | None:
        return self.light_armour if key == "light" else self.heavy_armour if key == "heavy" else None

    def manoeuvre(self, name: str) -> Manoeuvre | None:
        return next((each for each in self.manoeuvres if each.name.casefold() == name.casefold()), None)

    def effect(self, name: str) -> HouseEffect | None:
        return next((each for each in self.effects if each.name.casefold() == name.casefold()), None)

    def effect_called(self, name: str) -> str | None:
        """The name under which the effect that `name` means is borne. The campaign's own names come first."""
        if self.effect(name):
            return name
        key = key_of(name)
        if key is None or key in LOST_TURNS:
            return key
        return next((each.name for each in self.effects if key_of(each.name) == key), None)

    def species_called(self, name: str) -> Species | None:
        return next((one for one in (HORSE, *self.species) if one.name.casefold() == name.casefold()), None)

    def picks(self) -> Picks:
        effects = (*(effect.name for effect in self.effects), *LOST_TURNS)
        return {
            "species": {one.name: species_label(one.name) for one in (HORSE, *self.species)},
            "manoeuvres": {manoeuvre.name: manoeuvre.name for manoeuvre in self.manoeuvres},
            "effects": {name: effect_label(name) for name in effects},
        }

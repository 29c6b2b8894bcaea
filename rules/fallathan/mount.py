"""A mount: what is declared of it, and the figures that follow."""

from typing import Annotated, Literal

from core.errors import Refusal
from core.messages import Message, pgettext_lazy
from core.messages import gettext_lazy as _
from core.shapes import Ask, Title, Words
from rules.engine.sheet import Derives, Figure
from rules.fallathan.house import HORSE, SPECIES_NAMES, FallathanHouse, Species, species_label
from rules.fallathan.terms import ARMOUR, ARMOUR_NAMES, ATTRIBUTE_NAMES, HIT_POINTS, Armour, Points

TYPE_NAMES = {
    "base": pgettext_lazy("mount type", "base"),
    "light": pgettext_lazy("mount type", "light"),
    "heavy": pgettext_lazy("mount type", "heavy"),
}
LIGHT_TYPE = {"dexterity": 100, "speed": 100, "strength": -100, "endurance": -100, "hp": -300}
TYPE_SIGNS = {"base": 0, "light": 1, "heavy": -1}
HP_LOST = _("Hit points lost in earlier fights")


class Mount(Derives):
    name: Annotated[Words, Ask(pgettext_lazy("character", "Name"))] = ""
    species: Annotated[Title, Ask(_("Species"), pick="species", names=SPECIES_NAMES)] = HORSE.name
    type: Annotated[
        Literal["base", "light", "heavy"],
        Ask(_("Type"), _("Type and armour count only under the full rules."), choices=TYPE_NAMES),
    ] = "base"
    armour: Annotated[Armour, Ask(ARMOUR, choices=ARMOUR_NAMES)] = "none"
    hp_lost: Annotated[Points, Ask(HP_LOST, rare=True)] = 0

    @property
    def label(self) -> Message | str:
        return self.name or species_label(self.species)

    def kind(self, house: FallathanHouse) -> Species:
        # A stored mount can outlive its species. It cannot join a fight, but its page must still show.
        return house.species_called(self.species) or HORSE

    def score(self, key: str, house: FallathanHouse, full: bool = True) -> int:
        """`hp`, or any attribute but luck. The simplified rules ignore the type."""
        score: int = getattr(self.kind(house), key)
        return max(int(key == "hp"), score + full * TYPE_SIGNS[self.type] * LIGHT_TYPE.get(key, 0))

    @property
    def known_as(self) -> str:
        return self.name or self.species

    def hp_left(self, house: FallathanHouse) -> int:
        return max(0, self.score("hp", house) - self.hp_lost)

    def shown(self, house: FallathanHouse) -> list[Figure]:
        (label, full), *others = self.derived(house)
        status = [] if self.hp_left(house) else [Figure(_("Status"), _("dead"))]
        return [*status, Figure(label, f"{self.hp_left(house)}/{full}"), *others]

    def derived(self, house: FallathanHouse) -> list[Figure]:
        figures = [Figure(HIT_POINTS, self.score("hp", house))]
        for key, label in ATTRIBUTE_NAMES.items():
            figures.append(Figure(label, _("the rider's") if key == "luck" else self.score(key, house)))
        if armour := house.armour(self.armour):
            figures.append(Figure(_("Off the damage (house figure)"), armour.stops))
        return figures

    def check(self, house: FallathanHouse) -> None:
        if house.species_called(self.species) is None:
            raise Refusal(_('The house rules have no species called "{name}".', name=self.species), "species")

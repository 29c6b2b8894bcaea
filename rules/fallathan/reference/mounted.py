"""The reference on mounts, and on fighting from them."""

from core.messages import gettext_lazy as _
from core.messages import joined, signed
from core.shapes import asked
from rules.engine.display import Paragraph, RuleTable
from rules.fallathan import tables, terms
from rules.fallathan.actions import Charge, Kick
from rules.fallathan.house import HORSE, FallathanHouse, species_label
from rules.fallathan.mount import LIGHT_TYPE, TYPE_NAMES, TYPE_SIGNS, Mount
from rules.fallathan.reference.parts import Parts, ruling, shift
from rules.fallathan.terms import ATTRIBUTE_NAMES, HIT_POINTS


def _species(
    house: FallathanHouse, names: list[str]
) -> tuple[tuple[object, ...], tuple[tuple[object, ...], ...]]:
    mounts = [Mount(species=name) for name in names]
    asks = asked(type(HORSE))
    rows = tuple(
        (ask.label, *(getattr(mount.kind(house), key) for mount in mounts))
        for key, ask in asks.items()
        if key != "name"
    )
    return (_("Species"), *map(species_label, names)), rows


def mounts(house: FallathanHouse) -> Parts:
    yield Paragraph(_("Anyone may declare a mount. It has its rider's Luck, and wears armour as people do."))
    yield RuleTable(*_species(house, [HORSE.name]))
    if house.species:
        yield RuleTable(*_species(house, [species.name for species in house.species]), "house")
    rows = tuple(
        (ATTRIBUTE_NAMES.get(key, HIT_POINTS), *(shift(sign * step) for sign in TYPE_SIGNS.values()))
        for key, step in LIGHT_TYPE.items()
    )
    yield RuleTable((_("Type"), *TYPE_NAMES.values()), rows)
    yield ruling(
        _(
            # xgettext: no-python-format
            "A mount's two bonuses count in called tests, not in damage. There, too, each level of Riding "
            "or Animal care takes {step} off the penalties of a test that concerns it. A mount below "
            "{share}% cannot charge or kick. A rider is on the ground once the mount dies, or they are "
            "unconscious or dead.",
            step=tables.SKILL_STEP,
            share=terms.DISABLED_BELOW,
        )
    )


def saddle(house: FallathanHouse) -> Parts:
    eased = {"penalty": signed(tables.SADDLE), "step": tables.SKILL_STEP}
    rows = (
        (
            _("A rider shoots, throws or casts"),
            _("{penalty}, eased by {step} for each level of Riding", **eased),
        ),
        (_("Melee between riders"), _("The same, eased by Riding and Animal care together")),
        (_("A rider strikes someone on foot"), "0"),
        (_("Melee from the ground at a rider"), signed(tables.AT_RIDER)),
        (_("A rider's dodge"), signed(tables.RIDERS_DODGE)),
        (
            _("Missing a rider by less than {margin}", margin=tables.STRAY_WITHIN),
            _("The mount takes {harm}, less its armour", harm=tables.STRAY_DAMAGE),
        ),
        (
            _("The mount loses {harm} or more at once", harm=tables.SHAKEN_FROM),
            _(
                "A riding test at {penalty}, with {step} for each level of Animal care. The rider falls on "
                "a failure, and is stunned too on critical bad luck",
                penalty=signed(tables.RIDING_TEST),
                step=signed(tables.CARE_STEP),
            ),
        ),
        (_("Critical luck against a rider"), joined((_("A fall from the saddle"), _("A stun")), " + ")),
        (
            Charge.label,
            _(
                "After a run-up of {metres} m: {to_hit} to hit and {damage} damage. It stuns from {success}%",
                metres=tables.RUN_UP,
                to_hit=signed(tables.CHARGE_TO_HIT),
                damage=signed(tables.CHARGE_DAMAGE),
                success=tables.STUN_FROM,
            ),
        ),
        (
            Kick.label,
            _(
                "On the mount's Dexterity and Strength. It stuns from {success}%, or on critical luck",
                success=tables.STUN_FROM,
            ),
        ),
    )
    yield RuleTable((_("Situation"), _("Rule")), rows)
    yield ruling(
        _(
            "Skill never turns the saddle's penalty into a bonus. The riding test is of Dexterity, with "
            "{step} for each level of Riding. A charge is melee from the saddle. A kick uses up the "
            "rider's attack, and ignores saddle, weapon and proficiency.",
            step=signed(tables.SKILL_STEP),
        )
    )
    yield ruling(
        _(
            "An attack at the mount has no penalty from the ground, cannot be dodged, and troubles the "
            "rider only through the riding test. Such an attack never strays, and nor does an area spell or "
            "critical bad luck."
        )
    )

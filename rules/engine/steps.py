"""The GM's own steps, in the shapes that scripts, the API and the history share."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, StringConstraints

from core.messages import Message, pgettext_lazy
from core.messages import gettext_lazy as _
from core.shapes import Ask, Flag, Sentence, Shape, Title, Whole

Key = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9]{0,32}$")]
Reason = Annotated[Sentence, Ask(_("Reason"), _("The post shows it."))]


class Entrant(Shape):
    """Someone about to join. `Ruleset.entrant_shape` gives `sheet` and `start` their shapes."""

    name: Annotated[Title, Ask(pgettext_lazy("character", "Name"))]
    side: Annotated[Title, Ask(_("Side"), suggest="sides")]
    npc: Flag = False
    hidden: Annotated[Flag, Ask(_("Hidden from players"))] = False
    veiled: Annotated[Flag, Ask(_("Figures show only as words"))] = False
    id: Key = ""  # labels their dice; without one, it is made from the name
    character: Key = ""
    sheet: Any = None
    start: Any = None


class Step(Shape):
    """Takes effect at the round's start, before any declaration."""

    label: ClassVar[Message]

    gm: str


class About(Step):
    who: Title


class Join(Step):
    label = _("Add combatants")

    gm: Literal["join"] = "join"
    combatant: Any


class Leave(About):
    label = _("Remove from the fight")

    gm: Literal["leave"] = "leave"
    reason: Reason = ""


class Reveal(About):
    label = _("Reveal")

    gm: Literal["reveal"] = "reveal"


class Veil(About):
    label = _("Secret figures")

    gm: Literal["veil"] = "veil"
    veiled: Annotated[Flag, Ask(_("Figures show only as words"))] = True


class Position(About):
    label = _("Position")

    gm: Literal["position"] = "position"
    position: Annotated[Sentence, Ask(_("Where they are"), _("A short note that everyone sees."))] = ""


class Correction(About):
    """New values for some of a combatant's figures, or for fields of their sheet in this fight."""

    label = _("Correct figures")

    gm: Literal["correction"] = "correction"
    figures: dict[str, Any] = Field(default_factory=dict)
    sheet: dict[str, Any] = Field(default_factory=dict)
    reason: Reason = ""


class PutEffect(About):
    label = _("Add an effect")

    gm: Literal["effect"] = "effect"
    name: Annotated[Title, Ask(_("Effect"), suggest="effects")]
    rounds: Annotated[
        Whole | None,
        Field(ge=1, le=1000),
        Ask(_("Rounds"), _("Counting this one. Left empty, it lasts its usual time or the whole fight.")),
    ] = None
    modifier: Annotated[Whole, Field(ge=-2000, le=2000), Ask(_("Modifier to their attacks"))] = 0


class LiftEffect(About):
    label = _("End an effect")

    gm: Literal["lift"] = "lift"
    name: Annotated[Title, Ask(_("Effect"), pick="borne")]


COMMON_STEPS = (Leave, Reveal, Veil, Position, Correction, PutEffect, LiftEffect)

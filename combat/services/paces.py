"""Which paces of play this site offers."""

from typing import Any

from django.conf import settings

from combat.state.lineup import Lineup
from core.errors import Refusal
from core.messages import gettext_lazy as _
from core.shapes import Shape
from rules.engine.display import RuleSection
from rules.engine.ruleset import Ruleset
from rules.engine.sheet import House


def first_offered(ruleset: Ruleset) -> dict[str, Any]:
    """The set-up that the pages begin with. Scripts and the API begin with the options' own defaults."""
    return Lineup(options={"pace": "posts"} if ruleset.post_rules and settings.POST_BY_POST else {}).dump()


def withheld(ruleset: Ruleset) -> dict[str, Any]:
    """The options that a fight on this site cannot choose, with the values that they keep."""
    return {"pace": "rounds"} if ruleset.post_rules and not settings.POST_BY_POST else {}


def check_offered(ruleset: Ruleset, options: Shape) -> None:
    if any(getattr(options, name) != value for name, value in withheld(ruleset).items()):
        raise Refusal(_("Fights on this site go in whole rounds."), "options", "pace")


def reference(ruleset: Ruleset, house: House) -> list[RuleSection]:
    """The rules that a fight on this site can use."""
    return [
        section for section in ruleset.reference(house) if section.key != "posts" or settings.POST_BY_POST
    ]

"""The rulesets that Roundpost knows. A new one is added here and in `characters.sheets`."""

from combat.rules.fallathan.ruleset import Fallathan
from combat.rules.ruleset import Ruleset
from combat.rules.segments.ruleset import Segments

RULESETS: dict[str, Ruleset] = {ruleset.name: ruleset for ruleset in (Segments(), Fallathan())}

"""The rulesets that Roundpost knows. A new one is added here."""

from rules.engine.ruleset import Ruleset
from rules.engine.sheet import Sheet
from rules.fallathan.ruleset import Fallathan
from rules.segments.ruleset import Segments

RULESETS: dict[str, Ruleset] = {ruleset.name: ruleset for ruleset in (Segments(), Fallathan())}
SHEETS: dict[str, type[Sheet]] = {name: ruleset.sheet_shape for name, ruleset in RULESETS.items()}

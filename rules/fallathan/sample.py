"""The texts of `sample.json` and `duel.json` that a reader gets in their own language."""

from core.messages import pgettext_lazy

WORDS = (
    pgettext_lazy("sample", "Raiders on the salt road"),
    pgettext_lazy(
        "sample",
        "Dust hangs over the salt road. The raiders have dragged a wagon across it, and their chief sits"
        " his horse behind, waiting.",
    ),
    pgettext_lazy(
        "sample", "Hooves, shouting and a smell of scorched leather. The wagon begins to smoulder."
    ),
    pgettext_lazy("sample", "Escort"),
    pgettext_lazy("sample", "Raiders"),
    pgettext_lazy("sample", "Jan Rook"),
    pgettext_lazy("sample", "Raider chief"),
    pgettext_lazy("sample", "Spearman"),
    pgettext_lazy("sample", "Cut-throat"),
    pgettext_lazy("sample", "Sharpshooter"),
    pgettext_lazy("sample", "Soot"),
    pgettext_lazy("sample", "A duel at dawn"),
    pgettext_lazy("sample", "The inn yard is cleared, and the bets are laid."),
)

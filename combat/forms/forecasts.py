"""What the forecast's page sends back: the work so far, and the button that was pressed."""

from typing import Self

from django import forms
from django.core import signing

from combat.models import Fight
from combat.services.forecasting import WhatIf
from core.errors import Refusal
from core.shapes import Shape, parse
from rules.engine.forecast import Tally
from rules.engine.state import MAX_COMBATANTS

RUNS = 1000  # at first, and again for each "Play more"


class Progress(Shape):
    """A forecast's results so far. The page holds them, signed, so the server stores nothing."""

    what_if: WhatIf = WhatIf()
    goal: int = RUNS
    fingerprint: str = ""  # of the fight that `tally` counts
    tally: Tally = Tally()
    plain: str = ""  # the fingerprint of the fight with no what-if
    before: Tally = Tally()  # what that comes to, while `tally` counts a what-if
    running: bool = False  # whether the page shows Stop

    def signed(self, fight: Fight) -> str:
        return signing.dumps(self.dump(), salt=f"forecast {fight.address}", compress=True)

    @classmethod
    def read(cls, fight: Fight, signed: str) -> Self:
        """The progress that the page sent back. If it is missing or altered, the forecast starts again."""
        try:
            return parse(cls, signing.loads(signed, salt=f"forecast {fight.address}"))
        except (signing.BadSignature, Refusal):
            return cls()

    def about(self, fingerprint: str, plain: str) -> Self:
        """Begin again if the fight or the what-if has changed. Runs of the unchanged fight are kept."""
        if (fingerprint, plain) == (self.fingerprint, self.plain):
            return self
        baseline = Tally() if plain != self.plain else self.before if self.compares else self.tally
        tally, before = (baseline, Tally()) if fingerprint == plain else (Tally(), baseline)
        counted = {"fingerprint": fingerprint, "plain": plain, "tally": tally, "before": before}
        return self.model_copy(update=counted | {"goal": max(RUNS, tally.runs)})

    @property
    def compares(self) -> bool:
        return self.fingerprint != self.plain

    @property
    def baseline_lags(self) -> bool:
        """Whether the unchanged fight has been played less than the what-if, as after a quick click."""
        return self.compares and self.before.runs < self.tally.runs

    @property
    def done(self) -> bool:
        return self.tally.runs >= self.goal and not self.baseline_lags


class PressForm(forms.Form):
    """The button pressed on the forecast's page. With no `press`, the page just wants more runs played."""

    press = forms.ChoiceField(
        required=False, choices=[(key, key) for key in ("stop", "go", "more", "fewer", "hidden", "reset")]
    )
    who = forms.RegexField(r"^[A-Za-z0-9]{1,32}$", required=False)

    def applied(self, progress: Progress) -> Progress:
        what_if, who = progress.what_if, self.cleaned_data["who"]
        match self.cleaned_data["press"]:
            case "go" if progress.done:
                return progress.model_copy(update={"goal": progress.goal + RUNS})
            case "more" | "fewer" as press:
                count = what_if.counts.get(who, 1) + (1 if press == "more" else -1)
                counts = {**what_if.counts, who: min(MAX_COMBATANTS, max(0, count))}
                what_if = what_if.model_copy(update={"counts": counts})
            case "hidden":
                what_if = what_if.model_copy(update={"hidden": not what_if.hidden})
            case "reset":
                what_if = WhatIf()
        return progress.model_copy(update={"what_if": what_if})

"""A referee's decision on a dispute."""

from typing import Any

from django import forms
from django.http import QueryDict

from combat.record.disputes import Case
from core.messages import gettext_lazy as _
from core.shapes import parse
from rules.engine.declarations import Dispute
from web.translation import lazy_text


class DecisionForm(forms.Form):
    verdict = forms.ChoiceField(
        label=lazy_text(_("Your decision")),
        choices={
            "uphold": lazy_text(_("Uphold the attacker's claims")),
            "grant": lazy_text(_("Grant the defender's request")),
            "terms": lazy_text(_("Set other terms")),
        },
        widget=forms.RadioSelect,
    )
    modifiers = forms.MultipleChoiceField(
        label=lazy_text(_("Strike out")), required=False, widget=forms.CheckboxSelectMultiple
    )
    severity = forms.TypedChoiceField(
        label=lazy_text(_("Severity")), required=False, coerce=int, empty_value=None
    )
    reason = forms.CharField(
        label=lazy_text(_("Reason")), help_text=lazy_text(_("The post shows it.")), max_length=300
    )

    def __init__(self, case: Case, data: QueryDict | None) -> None:
        super().__init__(data, initial={"severity": case.claims.severity.value})
        self.case = case
        options = {"modifiers": case.claims.modifiers, "severity": case.claims.severity.options}
        for name, labels in options.items():
            field: Any = self.fields[name]
            field.choices = [(value, str(label)) for value, label in labels.items()]

    @property
    def terms(self) -> Dispute:
        given = self.cleaned_data
        struck = {
            "uphold": {},
            "grant": self.case.asked.dump(),
            "terms": {"modifiers": given["modifiers"], "severity": given["severity"]},
        }[given["verdict"]]
        return parse(Dispute, {**struck, "reason": given["reason"]})

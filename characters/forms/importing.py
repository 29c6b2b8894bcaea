"""The forms for pasting or uploading sheets, and the answers that the preview sends."""

from typing import Any

from django import forms
from django.http import QueryDict

from characters.importing import MAX_BYTES
from characters.importing.doubts import TYPED
from core.messages import gettext_lazy as _
from web.translation import lazy_text


class PasteForm(forms.Form):
    text = forms.CharField(
        label=lazy_text(_("Paste sheets here")),
        help_text=lazy_text(_("In Hungarian, Polish or English, with or without the forum's formatting.")),
        strip=False,
        widget=forms.Textarea({"rows": 12, "spellcheck": "false"}),
    )


class ImportForm(PasteForm):
    file = forms.FileField(
        label=lazy_text(_("Or choose a file")),
        help_text=lazy_text(_("CSV, TSV, XLSX or text, up to 5 MB and 5000 rows.")),
        required=False,
    )
    npc = forms.BooleanField(
        label=lazy_text(_("These are NPCs, unless a sheet says otherwise")), required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["text"].required = False

    def clean(self) -> dict[str, Any]:
        text, file = self.cleaned_data.get("text", ""), self.cleaned_data.get("file")
        if not self.errors and bool(text.strip()) == bool(file):
            raise forms.ValidationError(lazy_text(_("Either paste sheets or choose a file.")))
        return {**self.cleaned_data, "source": file.read(MAX_BYTES + 1) if file else text}


def answers_in(data: QueryDict) -> dict[str, str]:
    """The answer to each question, by its key. What is typed outranks what is picked."""
    answers = {}
    for prefix, mark in (("pick-", ""), ("type-", TYPED)):
        for name, value in data.dict().items():
            if name.startswith(prefix) and str(value).strip():
                answers[name.removeprefix(prefix)] = mark + str(value).strip()[:300]
    return answers

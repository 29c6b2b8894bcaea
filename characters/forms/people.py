"""The forms for links, and for the fields of a character or mount that are not on its sheet."""

from typing import Any

from django import forms

from characters.models import Campaign, Character, Link, Role
from core.collation import by_name
from core.messages import gettext_lazy as _
from core.messages import pgettext_lazy
from web.forms.fields import ByName, NamedChoiceField
from web.translation import lazy_text


class CharactersField(forms.ModelMultipleChoiceField[Character]):
    widget = forms.CheckboxSelectMultiple
    iterator = ByName

    def clean(self, value: Any) -> Any:
        try:
            return by_name(super().clean(value))
        except OverflowError:  # SQLite's answer to an id of more than 64 bits
            raise forms.ValidationError(self.error_messages["invalid_list"]) from None


class NamedForm(forms.Form):
    name = forms.CharField(label=lazy_text(_("Name")), max_length=60)


class PersonForm(forms.Form):
    name = forms.CharField(label=lazy_text(pgettext_lazy("character", "Name")), max_length=60)


class JoinForm(forms.Form):
    name = forms.CharField(label=lazy_text(_("Your name on the forum")), max_length=60)


class CharacterForm(PersonForm):
    npc = forms.BooleanField(label=lazy_text(_("NPC")), required=False)
    player = NamedChoiceField(
        Link.objects.none(), label=lazy_text(_("Player")), required=False, empty_label="–"
    )
    notes = forms.CharField(
        label=lazy_text(_("GM's notes")), required=False, max_length=5000, widget=forms.Textarea({"rows": 2})
    )

    def __init__(self, campaign: Campaign, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["player"].queryset = campaign.links.admitted().filter(role=Role.PLAYER)  # type: ignore[attr-defined]


class ProposalForm(PersonForm):
    note = forms.CharField(label=lazy_text(_("A word to the GM")), required=False, max_length=300)


class ReviewForm(PersonForm):
    shown = forms.IntegerField(widget=forms.HiddenInput, required=False)  # the proposal that the GM has read


class DeclineForm(forms.Form):
    reason = forms.CharField(required=False, max_length=300)


class RiderField(NamedChoiceField):
    def label_from_instance(self, obj: Character) -> str:
        return str(_("{name} (mount: {mount})", name=obj.name, mount=obj.mount)) if obj.mount else obj.name


class RiderForm(forms.Form):
    rider = RiderField(
        Character.objects.none(),
        label=lazy_text(_("Rider")),
        help_text=lazy_text(_("A mount that they have now stays in the campaign, with no rider.")),
        required=False,
        empty_label="–",
    )

    def __init__(self, campaign: Campaign, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["rider"].queryset = campaign.characters.select_related("mount")  # type: ignore[attr-defined]


class LinkForm(PersonForm):
    role = forms.ChoiceField(
        label=lazy_text(_("Role")),
        choices=[
            (Role.PLAYER, Role.PLAYER.label),
            (Role.MODERATOR, Role.MODERATOR.label),
            (Role.GM, lazy_text(_("Co-GM"))),
            (Role.JOIN, lazy_text(_("Join link, for newcomers"))),
        ],
    )
    characters = CharactersField(Character.objects.none(), label=lazy_text(_("Plays")), required=False)

    def __init__(self, campaign: Campaign, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        unplayed = campaign.characters.filter(npc=False, player=None)
        self.fields["characters"].queryset = unplayed  # type: ignore[attr-defined]
        if not unplayed:
            del self.fields["characters"]

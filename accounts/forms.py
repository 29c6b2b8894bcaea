from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import PasswordChangeForm, PasswordResetForm, SetPasswordForm, UserCreationForm
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from accounts import mail
from accounts.models import User
from core.messages import gettext_lazy as _
from web.translation import lazy_text

EMAIL_HELP = lazy_text(_("Optional. It is used only to reset a forgotten password."))


class SignUpForm(UserCreationForm[User]):
    class Meta(UserCreationForm.Meta):
        model = User
        fields = ("username", "email")
        labels = {"email": lazy_text(_("E-mail address"))}
        help_texts = {"username": lazy_text(_("Letters and digits, with no spaces.")), "email": EMAIL_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = lazy_text(_("At least 8 characters, and not a common password."))
        self.fields["password2"].help_text = ""


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    """Whoever stole a password may have made an API token with it, and that would outlive the change."""

    revoke_tokens = forms.BooleanField(
        label=lazy_text(_("Also revoke my API tokens")),
        help_text=lazy_text(_("Programs will then need new tokens. Otherwise they keep working.")),
        required=False,
        initial=True,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not (self.user and self.user.tokens.exists()):
            del self.fields["revoke_tokens"]

    def save(self, commit: bool = True) -> User:
        if self.cleaned_data.get("revoke_tokens"):
            self.user.tokens.all().delete()
        user: User = super().save(commit)
        return user


class ChangePasswordForm(NewPasswordForm, PasswordChangeForm):
    pass


class ResetForm(PasswordResetForm):
    """Django's form, which would only log a failure, with the sending left to `accounts.mail`."""

    def send(self) -> bool:
        """Returns whether the mail server works, whether or not the address has an account."""
        self.letters: dict[User, EmailMessage] = {}
        # The link is built from the public address, never from a Host header that the sender chooses.
        self.save(domain_override=settings.PUBLIC_URL)
        return mail.send(self.letters)

    def send_mail(self, *args: Any, **kwargs: Any) -> None:
        _subject, _body, context, _sender, recipient = args
        subject = render_to_string("registration/reset_subject.txt", context).strip()
        body = render_to_string("registration/reset_email.txt", context)
        self.letters[context["user"]] = EmailMessage(subject, body, to=[recipient])


class PasswordCheckForm(forms.Form):
    """Asks for the password before a change that a borrowed browser should not be able to make."""

    password = forms.CharField(
        label=lazy_text(_("Your password")),
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        if not self.user.check_password(password):
            raise forms.ValidationError(lazy_text(_("That is not your password.")), code="wrong_password")
        return password


class EmailForm(PasswordCheckForm):
    email = forms.EmailField(
        label=lazy_text(_("E-mail address")), help_text=EMAIL_HELP, max_length=254, required=False
    )
    field_order = ["email", "password"]

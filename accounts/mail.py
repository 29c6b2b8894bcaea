"""Sends password-reset e-mail, and keeps what went wrong for the operator.

Nothing that a stranger can see may depend on whether an address has an account. So the mail server is tried
for every address, and only a failure of that trial is shown in public.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parseaddr
from smtplib import SMTPSenderRefused

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.core.mail.message import sanitize_address
from django.db import OperationalError
from django.utils import timezone

from accounts.models import MailFailure, User

logger = logging.getLogger(__name__)

FAILURES = (OSError, ValueError)  # smtplib's errors, the network's, and addresses that cannot be written


@contextmanager
def mail_server() -> Iterator[BaseEmailBackend]:
    """A connection to a mail server that has accepted our password and our sender."""
    backend = get_connection()
    try:
        backend.open()
        if smtp := getattr(backend, "connection", None):
            sender = parseaddr(sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8"))[1]
            smtp.ehlo_or_helo_if_needed()
            code, answer = smtp.mail(sender)
            if code != 250:
                raise SMTPSenderRefused(code, answer, sender)
            smtp.rset()
        yield backend
    finally:
        with suppress(*FAILURES):
            backend.close()


def send(letters: dict[User, EmailMessage]) -> bool:
    """Send each account its letter, of which there may be none. Returns whether the mail server works."""
    try:
        with mail_server() as backend:
            for user, letter in letters.items():
                try:
                    backend.send_messages([letter])
                except FAILURES as error:
                    _note(user, error)
                else:
                    _note(user, None)
    except FAILURES as error:
        _note(None, error)
        return False
    _note(None, None)
    return True


def _note(user: User | None, error: Exception | None) -> None:
    if error:
        logger.error("A reset e-mail for %s could not be sent: %s", user or "an address", reason(error))
    with suppress(OperationalError):  # An error page for accounts alone would give them away.
        MailFailure.objects.filter(user=user).delete()
        if error:
            MailFailure.objects.create(user=user, reason=reason(error), at=timezone.now())


def reason(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def is_down() -> bool:
    """Whether the mail server failed when it was last tried, for a reason that concerns no one account."""
    return bool(settings.EMAIL_HOST) and MailFailure.objects.filter(user=None).exists()


def failures_for(user: User) -> list[MailFailure]:
    """What could not be sent, if this is the operator: the account so named, or else the first one made."""
    is_operator = user.username == settings.OPERATOR if settings.OPERATOR else user.pk == 1
    return list(MailFailure.objects.select_related("user")) if is_operator and settings.EMAIL_HOST else []

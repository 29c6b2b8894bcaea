from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.management import BaseCommand, CommandError, CommandParser

from accounts import mail
from accounts.models import MailFailure


class Command(BaseCommand):
    help = "List the reset e-mails that failed, and try the mail settings. A success clears the list."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("addresses", nargs="+", metavar="ADDRESS", help="where to send a test message")

    def handle(self, *args: Any, addresses: list[str], **options: Any) -> None:
        if not settings.EMAIL_HOST:
            raise CommandError("No mail server is named. Set ROUNDPOST_EMAIL_URL as it is for the server.")
        for failure in MailFailure.objects.all():
            self.stdout.write(str(failure))
        server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
        try:
            with mail.mail_server() as backend:
                backend.send_messages(
                    [EmailMessage("A test from Roundpost", "Its e-mail works.", to=[to]) for to in addresses]
                )
        except mail.FAILURES as error:
            raise CommandError(
                f"{server} did not take the message ({mail.reason(error)}). "
                "Check the address, ROUNDPOST_EMAIL_URL and ROUNDPOST_EMAIL_FROM."
            ) from error
        MailFailure.objects.all().delete()
        self.stdout.write(f"{server} took a message from {settings.DEFAULT_FROM_EMAIL}. See that it arrives.")
        if not settings.PUBLIC_URL:
            self.stdout.write("Password reset by e-mail stays off until ROUNDPOST_PUBLIC_URL is set too.")

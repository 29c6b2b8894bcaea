from typing import Any

from django.core.management import BaseCommand, call_command

from combat.services import commitments
from config import backups


class Command(BaseCommand):
    help = "Give open rounds new dice, after pg_restore or after putting back a database file by hand."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        self.stdout.write(backups.aftermath(commitments.renew_all()))

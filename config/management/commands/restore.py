from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from config import backups


class Command(BaseCommand):
    help = "Replace the SQLite database with a backup, keeping a copy of what it replaces."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file made by `roundpost backup`")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        replaced, running_fights = backups.restore(file)
        self.stdout.write(f"Restored from {file}")
        if replaced:
            self.stdout.write(f"The database that it replaced is at {replaced}")
        if replaced and replaced.name.startswith("damaged"):
            self.stdout.write("That one was damaged. If the server is running, restart it now.")
        self.stdout.write(backups.aftermath(running_fights))

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from config import backups


class Command(BaseCommand):
    help = "Copy the SQLite database to a file. The server may keep running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the file to write; an earlier backup there is replaced")
        parser.add_argument(
            "--replace", action="store_true", help="even if it has no account in common with this database"
        )

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        accounts = backups.back_up(file, replace)
        self.stdout.write(f"Backed up to {file}")
        if not accounts:
            self.stderr.write("Warning: it holds no accounts. Is ROUNDPOST_DATA set as it is for the server?")

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from config import backups


class Command(BaseCommand):
    help = "Copy the SQLite database to a file. The server may keep running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the file to write; an earlier backup there is replaced")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        backups.back_up(file)
        self.stdout.write(f"Backed up to {file}")

from contextlib import chdir
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Django's `makemessages`, with the options that keep our catalogues tidy. It works from any folder."""

    # A guess at a changed message is usually wrong, and an empty entry is easier to see.
    # Sorted, and without the places of use, a catalogue changes only where its words do.
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching", "--sort-output"]

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(
            no_location=True, no_obsolete=True, no_wrap=True, ignore_patterns=["bench", "tests"]
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with chdir(settings.BASE_DIR):
            super().handle(*args, **options)

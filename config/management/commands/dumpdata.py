from typing import Any

from django.core.management.commands import dumpdata


class Command(dumpdata.Command):
    """Django's `dumpdata`. Scripts that name `api` get its receipts, though `web` now holds them."""

    def handle(self, *app_labels: str, **options: Any) -> None:
        super().handle(*app_labels, *(["web"] if "api" in app_labels else []), **options)

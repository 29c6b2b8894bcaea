import logging

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from accounts import mail
from web import storage
from web.storage import Trouble

logger = logging.getLogger(__name__)

_AILMENTS: dict[Trouble | None, str] = {
    Trouble.FULL: "disk full",
    Trouble.READ_ONLY: "database read-only",
    Trouble.DAMAGED: "database damaged",
}


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        storage.check_writable()
        aside = "e-mail cannot be sent\n" if mail.is_down() else ""
    except (Error, OSError) as error:
        ailment = _AILMENTS.get(storage.trouble_of(error), "database unavailable")
        logger.error("The health check failed: %s (%s)", ailment, error)
        return HttpResponse(f"{ailment}\n", content_type="text/plain", status=503)
    return HttpResponse(f"ok\n{aside}", content_type="text/plain")

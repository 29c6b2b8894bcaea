"""Pages, the API and static files. `config.asgi` adds the live streams, and is what `roundpost serve` runs."""

import os
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.wsgi import get_wsgi_application
from servestatic import ServeStatic

from config import assets

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
_django = get_wsgi_application()

application: WSGIApplication
if settings.DEBUG:
    application = StaticFilesHandler(_django)
else:
    application = ServeStatic(
        _django, root=assets.collect(), prefix=settings.STATIC_URL, immutable_file_test=lambda path, url: True
    )

"""Pages, the API and static files. `config.asgi`, which `roundpost serve` runs, adds the live streams."""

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

"""The whole site, live streams included."""

from config import wsgi  # This sets Django up, which must come before any model is imported.

# isort: split
from combat import jobs
from combat.tracker import feeds
from config.gateway import Gateway

application = Gateway(wsgi.application, feeds, jobs.publish_overdue)

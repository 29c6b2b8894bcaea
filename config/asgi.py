"""The whole site, live streams included."""

import gc
import sys

from config import wsgi  # This sets Django up, which must come before any model is imported.

# isort: split
from combat import jobs
from combat.tracker import feeds
from config.gateway import Gateway

application = Gateway(wsgi.application, feeds, jobs.publish_overdue)

# A page makes thousands of short-lived objects, and Python would look for cycles after every 700.
gc.set_threshold(10_000)
# After each query a thread waits this long for a busy one to let go. The usual 5 ms holds up the streams.
sys.setswitchinterval(0.0005)

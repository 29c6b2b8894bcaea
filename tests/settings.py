"""The real settings, in a data folder of their own.

pytest-django reads settings before any conftest.py, so the folder has to be chosen here.
"""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("ROUNDPOST_")]:
    del os.environ[name]
os.environ["ROUNDPOST_DATA"] = tempfile.mkdtemp(prefix="roundpost-test-")
atexit.register(shutil.rmtree, os.environ["ROUNDPOST_DATA"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES  # noqa: E402

SECRET_KEY = "The dice of NPCs depend on this key, so it is the same in every run of the tests."
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory, so that threads and other processes can share it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    # No test's data has to outlast a power cut.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    # Tests of races run more threads than a server does.
    DATABASES["default"]["OPTIONS"]["pool"]["max_size"] = 40

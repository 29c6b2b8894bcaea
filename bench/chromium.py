"""Finding Chromium, for the benchmark and the browser tests."""

import shutil

# The headless shell is Chromium without its windows and toolbars, and is quicker.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)

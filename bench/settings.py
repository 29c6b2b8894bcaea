"""The real settings, with the baseline's route."""

from config.settings import *  # noqa: F403

ROOT_URLCONF = "bench.baseline"

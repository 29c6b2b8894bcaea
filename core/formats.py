"""The version of the format in which rows and campaign files are stored."""

from core.errors import Refusal

FORMAT_VERSION = 2  # raising it takes a module in `combat/upgrades`, and a migration that runs it


class OtherFormat(Refusal):
    """Stored data that this release must not read as its own."""

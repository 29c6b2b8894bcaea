"""Campaigns and fights as files that can leave this server and come back."""

from accounts.models import User
from characters.access import Viewer
from characters.models import Campaign
from combat.models import Fight


def export_campaign(campaign: Campaign) -> bytes:
    raise NotImplementedError


def restore_campaign(owner: User, content: bytes) -> Campaign:
    raise NotImplementedError


def export_script(viewer: Viewer, fight: Fight) -> bytes:
    raise NotImplementedError


def import_script(viewer: Viewer, content: bytes) -> Fight:
    raise NotImplementedError

"""Campaign files and fight scripts."""

from characters import models as people
from characters.api.operations import GM, Call, Download, operation
from combat import archive, models
from combat.api.campaigns import Campaign, get_campaign
from combat.api.fights import Fight, get_fight, started
from rules.engine import script

BINARY, JSON = "application/octet-stream", "application/json"


@operation(GM, files=(BINARY,))
def export_campaign(call: Call, campaign: people.Campaign) -> Download:
    """A campaign as one file, without passwords, links or the secrets of open rounds."""
    return Download("campaign.roundpost", BINARY, archive.export_campaign(campaign))


@operation(GM, created=True, limit=archive.MAX_CAMPAIGN_BYTES)
def restore_campaign(call: Call, body: bytes) -> Campaign:
    """Make a new campaign of yours from a campaign file."""
    return get_campaign(call, archive.restore_campaign(call.user, body))


@operation(GM, files=(JSON,))
def export_script(call: Call, fight: models.Fight) -> Download:
    """A fight's published rounds as a script that `roundpost play` replays."""
    return Download("fight.json", JSON, archive.export_script(call.viewer(fight.campaign), started(fight)))


@operation(GM, created=True, limit=script.MAX_BYTES)
def import_script(call: Call, campaign: people.Campaign, body: bytes) -> Fight:
    """Start a fight from a script, with the script's rounds published."""
    return get_fight(call, archive.import_script(call.viewer(campaign), body))

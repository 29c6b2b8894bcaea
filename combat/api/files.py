"""Campaign files and fight scripts."""

from characters import models as people
from characters.api.authentication import TokenRequest
from characters.api.permissions import IsGM
from combat import archive, models
from combat.api.campaigns import Campaign, get_campaign
from combat.api.fights import Fight, get_fight, started
from combat.archive import restoring, scripts
from combat.archive.layout import FiledCampaign
from rules.engine import script
from web.api.operations import Download, operation
from web.api.parsers import FileParser

BINARY, JSON = "application/octet-stream", "application/json"


class CampaignParser(FileParser):
    limit = archive.MAX_CAMPAIGN_BYTES


class ScriptParser(FileParser):
    limit = script.MAX_BYTES


@operation(IsGM, files=(BINARY,))
def export_campaign(request: TokenRequest, campaign: people.Campaign) -> Download:
    """A campaign as one file, without passwords, links or the secrets of open rounds."""
    return Download("campaign.roundpost", BINARY, archive.export_campaign(campaign))


def _read_campaign(request: TokenRequest, body: bytes) -> FiledCampaign:
    return restoring.read_campaign(body)


@operation(IsGM, created=True, parser_class=CampaignParser, prepare=_read_campaign)
def restore_campaign(request: TokenRequest, body: bytes, prepared: FiledCampaign) -> Campaign:
    """Make a new campaign of yours from a campaign file."""
    return get_campaign(request, restoring.store_campaign(request.user, prepared))


@operation(IsGM, files=(JSON,))
def export_script(request: TokenRequest, fight: models.Fight) -> Download:
    """A fight's published rounds as a script that `roundpost play` replays."""
    return Download(
        "fight.json", JSON, archive.export_script(request.auth.viewer(fight.campaign), started(fight))
    )


def _play_script(request: TokenRequest, campaign: people.Campaign, body: bytes) -> scripts.PlayedScript:
    return scripts.play_script(request.auth.viewer(campaign), body)


@operation(IsGM, created=True, parser_class=ScriptParser, prepare=_play_script)
def import_script(
    request: TokenRequest, campaign: people.Campaign, body: bytes, prepared: scripts.PlayedScript
) -> Fight:
    """Start a fight from a script, with the script's rounds published."""
    return get_fight(request, scripts.store_script(request.auth.viewer(campaign), prepared))

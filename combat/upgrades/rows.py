"""Running a link of the chain over the database, from a migration."""

from collections.abc import Iterable
from typing import Any

from django.apps.registry import Apps
from django.db.models import JSONField, Q

from combat.upgrades import CHAIN


def upgrade_rows(apps: Apps, version: int) -> None:
    """Take every row to `version`, one fight at a time, so that a large server needs little memory."""
    link = CHAIN[version]
    campaigns: Any = apps.get_model("characters.Campaign")
    for campaign in campaigns.objects.all():
        _upgrade_campaign(link, campaign)
        for fight in campaign.fights.all():
            _upgrade_fight(link, fight)

    for model in apps.get_models():
        if any(field.name == "format_version" for field in model._meta.fields):
            model._default_manager.update(format_version=version)


def _upgrade_campaign(link: Any, campaign: Any) -> None:
    """Of each fight, the link is given only the endings and their undos, which bear on the sheets."""
    setups, mounts, characters = (
        [*rows.all()] for rows in (campaign.setups, campaign.mounts, campaign.characters)
    )
    places = {mount.pk: place for place, mount in enumerate(mounts)}
    for character in characters:
        vars(character)["mount"] = places.get(character.mount_id)
    endings = Q(kind="end") | Q(reverts__kind="end")
    fights = [(fight.name, [*fight.entries.filter(endings)]) for fight in campaign.fights.all()]
    link.upgrade_campaign(
        {
            "house_rules": campaign.house_rules,
            "setups": [*map(vars, setups)],
            "mounts": [*map(vars, mounts)],
            "characters": [*map(vars, characters)],
            "fights": [{"name": name, "entries": _as_filed(entries)} for name, entries in fights],
        }
    )
    for rows in (setups, mounts, characters, *(entries for _name, entries in fights)):
        _store(rows)


def _as_filed(entries: list[Any]) -> list[dict[str, Any]]:
    places = {entry.pk: place for place, entry in enumerate(entries)}
    for entry in entries:
        vars(entry)["reverts"] = places.get(entry.reverts_id)
    return [vars(entry) for entry in entries]


def _upgrade_fight(link: Any, fight: Any) -> None:
    """Upgrade one fight's rows. The link is given each row's `vars`, so its edits land on the row."""
    rounds = [list(played.publications.all()) for played in fight.rounds.prefetch_related("publications")]
    entries = list(fight.entries.all())
    link.upgrade_fight(
        {
            "setup": fight.setup,
            "rounds": [{"publications": [*map(vars, publications)]} for publications in rounds],
            "entries": _as_filed(entries),
        }
    )
    for rows in ([fight], entries, *rounds):
        _store(rows)


def _store(rows: Iterable[Any]) -> None:
    for row in rows:
        fields = (field for field in row._meta.fields if isinstance(field, JSONField) or field.name == "key")
        row.save(update_fields=[field.name for field in fields])

"""Running a link of the chain over the database, from a migration."""

from collections.abc import Iterable
from typing import Any

from django.apps.registry import Apps
from django.db.models import JSONField

from combat.upgrades import CHAIN


def upgrade_rows(apps: Apps, version: int) -> None:
    """Take every row to `version`, one fight at a time, so that a large server needs little memory."""
    link = CHAIN[version]
    campaigns: Any = apps.get_model("characters.Campaign")
    for campaign in campaigns.objects.all():
        setups = list(campaign.setups.all())
        link.upgrade_campaign({"setups": [vars(each) for each in setups]})
        _store(setups)
        for fight in campaign.fights.all():
            _upgrade_fight(link, fight)

    for model in apps.get_models():
        if any(field.name == "format_version" for field in model._meta.fields):
            model._default_manager.update(format_version=version)


def _upgrade_fight(link: Any, fight: Any) -> None:
    """Upgrade one fight's rows. The link is given each row's `vars`, so its edits land on the row."""
    rounds = [list(played.publications.all()) for played in fight.rounds.prefetch_related("publications")]
    entries = list(fight.entries.all())
    places = {entry.pk: place for place, entry in enumerate(entries)}
    for entry in entries:
        vars(entry)["reverts"] = places.get(entry.reverts_id)
    link.upgrade_fight(
        {
            "setup": fight.setup,
            "rounds": [{"publications": [*map(vars, publications)]} for publications in rounds],
            "entries": [*map(vars, entries)],
        }
    )
    for rows in ([fight], entries, *rounds):
        _store(rows)


def _store(rows: Iterable[Any]) -> None:
    for row in rows:
        row.save(update_fields=[field.name for field in row._meta.fields if isinstance(field, JSONField)])

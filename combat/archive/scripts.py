"""A fight's published rounds as a fight script, and a script as a running fight."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db import transaction

from characters.access import Viewer
from characters.models import Campaign, Role, new_key
from characters.services.links import create_link
from combat.archive import packing
from combat.archive.contents import stored_declaration
from combat.archive.layout import Json
from combat.archive.restoring import BATCH, store_rounds
from combat.models import Entry, Fight, Publication, Round, new_secret
from combat.services import journal
from combat.services.rounds import clean_narration
from combat.state import agenda
from combat.state.lineup import Seat, Setup
from combat.state.open_round import DRAFT
from core.errors import Refusal, Stale
from core.messages import gettext_lazy as _
from core.shapes import parse
from rules.engine import script as scripts
from rules.engine.declarations import Declaration
from rules.engine.ruleset import Ruleset
from rules.engine.script import Script
from rules.engine.steps import Entrant, Join
from rules.registry import RULESETS
from web.once import make_once

Kind = Entry.Kind


def export_script(viewer: Viewer, fight: Fight) -> bytes:
    """For GMs alone: it names hidden combatants, and holds every sheet."""
    journal.require_gm(viewer)
    rounds = fight.rounds.exclude(publication=None).select_related("publication")
    published = [(played, played.publication) for played in rounds if played.publication]
    if not published:
        raise Stale(_("This fight has not started."))
    (_zero, opening), *later = published
    document = {
        "ruleset": fight.ruleset.name,
        "title": fight.name,
        "options": opening.state["options"],
        "house": opening.state["house"],
        "combatants": _combatants(opening, same_dice=bool(later and not later[0][0].replaces)),
        "rounds": [list(_items(fight.ruleset, publication)) for _played, publication in later],
        "secrets": [played.secret for played, _publication in later],
        "narration": [played.narration for played, _publication in later],
    }
    try:
        for _played in scripts.play(scripts.load(document, RULESETS)):
            pass
    except Refusal:
        # A declaration that was sound when made can be overtaken by a correction or an undo.
        document["strict"] = False
    for spacing in ({"indent": 1}, {"separators": (",", ":")}):
        content = json.dumps(document, ensure_ascii=False, **spacing).encode()
        if len(content) <= scripts.MAX_BYTES:
            return content
    raise Refusal(_("This fight is too long for a script. Download the campaign instead."))


def _combatants(opening: Publication, same_dice: bool) -> list[Json]:
    """Where the script lacks the secret that initiative was rolled with, it gives the totals."""
    rolled = {
        event["who"]: {"initiative": event["figures"]["total"]}
        for event in opening.events
        if event["kind"] == "initiative" and not same_dice
    }
    entrants = [step["combatant"] for step in opening.steps]
    return [one | {"start": one["start"] | rolled.get(one["name"], {})} for one in entrants]


def _items(ruleset: Ruleset, publication: Publication) -> Iterator[Json]:
    declared = {declaration["who"] for declaration in publication.declarations}
    for declaration in publication.declarations:
        yield parse(ruleset.declaration_shape, declaration).model_dump(mode="json", exclude_defaults=True)
    for step in publication.steps:
        if step["gm"] == "join":
            yield step
        elif step["gm"] not in agenda.ABOUT_A_BLOW or step["who"] in declared:
            yield {"gm": step["gm"]} | ruleset.parse_step(step).model_dump(mode="json", exclude_defaults=True)


def import_script(viewer: Viewer, content: bytes, form: str = "") -> Fight:
    """Start a fight with the script's rounds published. Sent twice from one `form`, it starts once."""
    journal.require_gm(viewer)
    campaign, script = viewer.campaign, scripts.read(content, RULESETS)
    if script.ruleset.name != campaign.ruleset:
        games = {"theirs": script.ruleset.sheet_shape.game, "ours": campaign.sheet_shape.game}
        raise Refusal(_("This script's rules are {theirs}, but this campaign's are {ours}.", **games))
    script = _adopted(campaign, script)
    fight = Fight(
        campaign=campaign,
        name=script.title or str(_("Imported fight")),
        status=Fight.Status.RUNNING,
        round=len(script.rounds) + 1,
        setup=_setup(script).dump(),
    )
    publications = list(_publications(fight, script))
    return make_once(
        campaign.fights.all(), form, content, lambda: _store(viewer, fight, publications, script.secrets[-1])
    )


@transaction.atomic
def _store(viewer: Viewer, fight: Fight, publications: list[Publication], open_secret: str) -> Fight:
    fight.watch = create_link(fight.campaign, Role.SPECTATOR, fight.name)
    fight.save()
    rounds = [
        *(each.round for each in publications),
        Round(fight=fight, number=fight.round, secret=open_secret),
    ]
    store_rounds(rounds, publications, publications)
    entries = [Entry(round=0, kind=Kind.START)]
    entries += [entry for publication in publications[1:] for entry in _entries(publication)]
    for entry in entries:
        entry.fight, entry.actor, entry.imported = fight, viewer.name, True
    Entry.objects.bulk_create(entries, BATCH)
    keys = [one["character"] for one in publications[-1].state["combatants"] if not one["npc"]]
    fight.cast.add(*fight.campaign.characters.filter(key__in=keys))
    return fight


def _adopted(campaign: Campaign, script: Script) -> Script:
    """The script with a secret for every round, and its combatants tied to this campaign's characters."""
    secrets = script.secrets[: len(script.rounds)]  # whoever has the script must not know the open round's
    stored = list(campaign.characters.values_list("key", "name", "npc"))
    keys, by_name = {row[0] for row in stored}, {(name, npc): key for key, name, npc in stored}

    def adopt(one: Entrant) -> Entrant:
        character = one.character if one.character in keys else by_name.get((one.name, one.npc), "")
        # An id made from the name can be guessed, but the script's own dice depend on it.
        return one.model_copy(update={"character": character, "id": one.id or ("" if secrets else new_key())})

    def in_round(item: Any) -> Any:
        return (
            item.model_copy(update={"combatant": adopt(item.combatant)}) if isinstance(item, Join) else item
        )

    return replace(
        script,
        combatants=[adopt(one) for one in script.combatants],
        rounds=[[in_round(item) for item in items] for items in script.rounds],
        secrets=secrets + [new_secret() for _round in range(len(secrets), len(script.rounds) + 1)],
    )


def _setup(script: Script) -> Setup:
    seats = tuple(
        parse(
            Seat,
            one.dump() | {"id": new_key(), "sheet": {}, "base": one.sheet.dump(), "start": one.start.brief()},
        )
        for one in script.combatants
    )
    return Setup(options=script.options.dump(), seats=seats, labels=tuple(seat.name for seat in seats))


def _publications(fight: Fight, script: Script) -> Iterator[Publication]:
    joins = [script.ruleset.step_shapes["join"](combatant=one) for one in script.combatants]  # type: ignore[call-arg]
    rounds: list[list[Any]] = [joins, *script.rounds]
    narrations, size = dict(enumerate(script.narration, 1)), 0
    for number, events, state in scripts.play(script):
        items, narration = rounds[number], clean_narration(narrations.get(number, ""))
        publication = Publication(
            round=Round(
                fight=fight,
                number=number,
                secret=script.secrets[number - 1] if number else "",
                narration=narration,
            ),
            declarations=[stored_declaration(item) for item in items if isinstance(item, Declaration)],
            steps=[item.dump() for item in items if not isinstance(item, Declaration)],
            events=[event.dump() for event in events],
            state=script.ruleset.dump_state(state),
            narration=narration,
            imported=True,
        )
        # Every round stores everyone, so a short script can make a huge fight.
        size += len(json.dumps([publication.state, publication.events]))
        if size > packing.MAX_BYTES:
            raise Refusal(_("This script makes a fight of over 50 MB. Use fewer rounds or combatants."))
        yield publication


def _entries(publication: Publication) -> Iterator[Entry]:
    """What the GM would have done to publish this, so that undo can open the round again."""
    number = publication.round.number
    if publication.declarations:
        yield Entry(round=number, kind=Kind.DECLARE, data={"declarations": publication.declarations})
    for step in publication.steps:
        subjects = [agenda.subject_of(step), DRAFT]
        yield Entry(round=number, kind=Kind.STEPS, data={"steps": [step]}, subjects=subjects, undoable=True)
    for kind in (Kind.LOCK, Kind.PUBLISH):
        yield Entry(round=number, kind=kind, subjects=[DRAFT], undoable=True)

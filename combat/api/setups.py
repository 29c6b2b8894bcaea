"""Who is in a fight before it starts, and set-ups that are kept for later."""

from typing import Annotated

from django.http import Http404
from django.shortcuts import get_object_or_404
from pydantic import Field
from typing_extensions import TypedDict

from characters.api.operations import GM, Call, operation
from characters.api.roster import MERGED
from characters.api.shapes import (
    UNCHANGED,
    AnySheet,
    Change,
    Id,
    Page,
    Paging,
    Revision,
    Seen,
    chosen,
    doc,
    read,
    revision_of,
)
from characters.models import Campaign
from combat import models
from combat.api.fights import Fight, get_fight
from combat.api.shapes import AnyOptions, AnyStart
from combat.services import fights, journal
from combat.state import lineup
from core.shapes import Flag, Shape, Title, Whole
from rules.engine.script import Narration
from rules.engine.state import MAX_COMBATANTS


class Seat(TypedDict):
    key: str
    name: str
    side: str
    npc: bool
    hidden: bool
    veiled: bool
    sheet: AnySheet
    start: AnyStart
    revision: Revision


class Setup(TypedDict):
    options: AnyOptions
    seats: list[Seat]
    revision: Annotated[str, doc("Of the options. Send it back as `seen` with a change.")]


class SetupChange(Shape):
    options: Annotated[AnyOptions, MERGED]


class SeatChange(Change):
    name: Title = UNCHANGED
    side: Title = UNCHANGED
    hidden: Flag = UNCHANGED
    veiled: Flag = UNCHANGED
    sheet: Annotated[AnySheet, MERGED] = UNCHANGED
    start: Annotated[AnyStart, MERGED] = UNCHANGED


class NewCombatants(SeatChange):
    characters: Annotated[tuple[Id, ...], Field(max_length=MAX_COMBATANTS)] = ()
    name: Annotated[Title, doc("Of a new NPC that has no stored sheet.")] = UNCHANGED
    side: Title = Field()
    count: Annotated[Whole, Field(ge=1, le=MAX_COMBATANTS), doc("How many of each NPC.")] = 1


class Start(Shape):
    narration: Narration = ""


class NewSavedSetup(Shape):
    name: Title


class SavedSetup(TypedDict):
    id: int
    name: str
    combatants: list[str]


def find_saved_setup(call: Call, pk: int) -> models.SavedSetup:
    if not call.is_gm:
        raise Http404
    return get_object_or_404(models.SavedSetup, pk=pk, campaign__in=call.campaigns())


@operation(GM)
def get_setup(call: Call, fight: models.Fight) -> Setup:
    """The options, and who is to be in the fight, with their sheets as they are today."""
    setup = read(lineup.Setup, fight.setup)
    seats = [
        Seat(
            key=seat.id,
            name=seat.name,
            side=seat.side,
            npc=seat.npc,
            hidden=seat.hidden,
            veiled=seat.veiled,
            sheet=entrant.sheet.dump(),
            start=entrant.start.dump(),
            revision=seat.revision,
        )
        for seat, entrant in zip(setup.seats, lineup.entrants(fight.campaign, setup.seats), strict=True)
    ]
    options = read(fight.ruleset.options_shape, setup.options).dump()
    return Setup(options=options, seats=seats, revision=revision_of(setup.options))


@operation(GM, current=get_setup)
def change_setup(call: Call, fight: models.Fight, body: SetupChange, query: Seen) -> Setup:
    """Change the options of a fight that has not started."""
    with journal.locked(fight):
        before = fight.setup.get("options", {})
        query.check(revision_of(before))
        options = read(fight.ruleset.options_shape, before | body.options, "options")
        fights.set_options(call.viewer(fight.campaign), fight, options)
    return get_setup(call, fight)


@operation(GM, current=get_setup)
def change_seat(call: Call, fight: models.Fight, key: str, body: SeatChange, query: Seen) -> Setup:
    """Change someone for this fight alone, before it starts."""
    with journal.locked(fight):
        (entrant,) = lineup.entrants(fight.campaign, [_seat(fight, key)])
        before = entrant.dump()
        merged = {part: before[part] | (getattr(body, part) or {}) for part in ("sheet", "start")}
        entrant = read(fight.ruleset.entrant_shape, before | body.given() | merged)
        fights.change_seat(call.viewer(fight.campaign), fight, key, entrant, query.seen)
    return get_setup(call, fight)


@operation(GM)
def remove_seat(call: Call, fight: models.Fight, key: str) -> None:
    """Take someone out of a fight that has not started."""
    fights.remove_seat(call.viewer(fight.campaign), fight, _seat(fight, key).id)


def _seat(fight: models.Fight, key: str) -> lineup.Seat:
    if seat := read(lineup.Setup, fight.setup).seat(key):
        return seat
    raise Http404


@operation(GM, current=get_fight)
def add_combatants(call: Call, fight: models.Fight, body: NewCombatants, query: Seen) -> Fight:
    """Bring in stored characters or a new NPC: to the set-up, or to the running fight."""
    stored = fight.campaign.characters.all()
    who = [chosen(stored, pk, "characters", index) for index, pk in enumerate(body.characters)]
    details = {name: value for name, value in body.given().items() if name not in ("characters", "name")}
    fights.add(
        call.viewer(fight.campaign),
        fight,
        [*who, body.name] if body.name else who,
        seen=query.seen,
        **details,
    )
    return get_fight(call, fight)


@operation(GM, current=get_fight)
def start_fight(call: Call, fight: models.Fight, body: Start) -> Fight:
    """Publish the opening, which is round 0, and open round 1."""
    fights.start(call.viewer(fight.campaign), fight, body.narration)
    return get_fight(call, fight)


def _saved(saved: models.SavedSetup) -> SavedSetup:
    names = [seat.name for seat in read(lineup.Setup, saved.setup).seats]
    return SavedSetup(id=saved.pk, name=saved.name, combatants=names)


@operation(GM, created=True)
def save_setup(call: Call, fight: models.Fight, body: NewSavedSetup) -> SavedSetup:
    """Keep how a fight begins, to use again. One of the same name is replaced."""
    return _saved(fights.save_setup(call.viewer(fight.campaign), fight, body.name))


@operation(GM)
def list_saved_setups(call: Call, campaign: Campaign, query: Paging) -> Page[SavedSetup]:
    """The set-ups that a new fight can begin from."""
    return query.page(call, campaign.setups.all(), _saved)


@operation(GM)
def delete_saved_setup(call: Call, saved: models.SavedSetup) -> None:
    """Delete a saved set-up."""
    saved.delete()

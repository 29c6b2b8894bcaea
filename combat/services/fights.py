"""Setting a fight up, starting it, bringing people into it, and its settings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from characters.access import Viewer
from characters.models import Character, Role, new_key
from characters.services.links import create_link
from combat.models import Entry, Fight, SavedSetup
from combat.services import journal, rounds, ruling
from combat.state import lineup
from combat.state.lineup import Seat, Setup
from combat.state.open_round import OpenRound
from core.errors import Refusal, Stale, within
from core.messages import gettext_lazy as _
from core.shapes import Shape, clean_name, parse
from rules.engine import resolving
from rules.engine.dice import KeyedDice
from rules.engine.state import MAX_COMBATANTS

SETTINGS = ("name", "round_hours", "self_publishing", "secret_declarations", "show_odds", "notes")


@transaction.atomic
def create(viewer: Viewer, name: str, setup: dict[str, Any] | None = None) -> Fight:
    """A new fight to set up, empty or from a saved set-up."""
    journal.require_gm(viewer)
    old = parse(Setup, setup or {})
    seats = tuple(seat.model_copy(update={"id": new_key()}) for seat in old.seats)
    fresh = Setup(options=old.options, seats=seats, labels=tuple(seat.name for seat in seats))
    return viewer.campaign.fights.create(name=clean_name(name), setup=fresh.dump())


@contextmanager
def _setting_up(viewer: Viewer, fight: Fight) -> Iterator[Setup]:
    journal.require_gm(viewer)
    with journal.locked(fight):
        if fight.status != Fight.Status.SETUP:
            raise Stale(_("This fight has already started."))
        yield parse(Setup, fight.setup)


def _store(fight: Fight, setup: Setup, **changes: Any) -> None:
    fight.setup = setup.model_copy(update=changes).dump()
    fight.version += 1


def set_options(viewer: Viewer, fight: Fight, options: Shape) -> None:
    with _setting_up(viewer, fight) as setup:
        _store(fight, setup, options=options.dump())


def roster_revision(fight: Fight, open_round: OpenRound | None) -> str:
    """What a form that adds combatants sends back as `seen`, so that sending it twice adds once."""
    return open_round.revision("join") if open_round else f"0.{len(fight.setup.get('labels', ()))}"


def add(
    viewer: Viewer,
    fight: Fight,
    who: Sequence[Character | str],
    side: str,
    count: int = 1,
    seen: str | None = None,
    **details: Any,
) -> None:
    """Bring in stored characters, or NPCs by a bare name: to the set-up, or to the running fight.

    Each NPC comes `count` times. `details` are a seat's `hidden`, `veiled`, `start` and `sheet`.
    """
    journal.require_gm(viewer)
    with journal.locked(fight):
        if fight.finished:
            raise Stale(_("This fight is over."))
        setup = parse(Setup, fight.setup)
        open_round = OpenRound(fight) if fight.running else None
        key = journal.request_key(viewer, seen, [str(each) for each in who], side, count, details)
        if journal.repeated(open_round, key) if open_round else key and key == setup.last_request:
            return
        there = list(open_round.state.combatants.values()) if open_round else list(setup.seats)
        seats = list(_seats(who, count, there, setup.labels, {"side": side, **details}))
        entrants = lineup.entrants(fight.campaign, seats)
        if open_round:
            joins = [fight.ruleset.step_shapes["join"](combatant=entrant) for entrant in entrants]  # type: ignore[call-arg]
            ruling.add_steps(viewer, open_round, joins, None, key)
        else:
            labels = (*setup.labels, *(seat.name for seat in seats))
            _store(fight, setup, seats=(*setup.seats, *seats), labels=labels, last_request=key)


def _seats(
    who: Sequence[Character | str],
    count: int,
    there: Sequence[Any],
    labels: Sequence[str],
    details: dict[str, Any],
) -> Iterator[Seat]:
    if not who:
        raise Refusal(_("Choose someone to add, or name a new NPC."))
    if len(there) + sum(count if isinstance(each, str) or each.npc else 1 for each in who) > MAX_COMBATANTS:
        raise Refusal(_("A fight holds at most {limit} combatants.", limit=MAX_COMBATANTS), "count")
    taken = {each.name for each in there}
    for each in who:
        known: dict[str, Any] = {"npc": True}
        if isinstance(each, Character):
            known = {"npc": each.npc, "character": each.key, "base": each.read_sheet().dump()}
        name = clean_name(str(each))
        if not known["npc"] and any(
            one.character == known["character"] and not getattr(one, "left", 0) for one in there
        ):
            raise Refusal(_("{name} is already in this fight.", name=name))
        # Someone who was only taken out of the set-up gets their own name back.
        spent = taken | {label for label in labels if known["npc"] and label != name}
        copies = count if known["npc"] else 1
        for label in list(lineup.labels(name, copies, spent, bool(details.get("hidden")))):
            taken.add(label)
            veiled = bool(details.get("veiled")) and known["npc"]
            yield parse(Seat, {**details, **known, "name": label, "id": new_key(), "veiled": veiled})


def change_seat(viewer: Viewer, fight: Fight, key: str, entrant: Any, seen: str | None = None) -> None:
    """Make a seat of the set-up into `entrant`. `seen` is the seat's `revision`."""
    with _setting_up(viewer, fight) as setup:
        seat = setup.seat(key)
        if seat is None or seen not in (None, seat.revision):
            raise Stale(_("Someone changed this since you saw it. Check it and send it again."))
        if any(other.name == entrant.name and other is not seat for other in setup.seats):
            raise Refusal(_("Someone else in this fight has that name."), "name")
        with within("sheet"):
            entrant.sheet.check(fight.campaign.house)
        (plain,) = lineup.entrants(fight.campaign, [seat.model_copy(update={"sheet": {}, "start": {}})])
        edited = {name: getattr(entrant, name) for name in ("name", "side", "hidden", "veiled")}
        edited["base"] = plain.sheet.dump()
        edited["sheet"] = lineup.changed(plain.sheet.dump(), entrant.sheet.dump())
        edited["start"] = lineup.changed(plain.start.dump(), entrant.start.dump())
        seats = tuple(other.model_copy(update=edited) if other is seat else other for other in setup.seats)
        _store(fight, setup, seats=seats, labels=tuple(dict.fromkeys((*setup.labels, entrant.name))))


def remove_seat(viewer: Viewer, fight: Fight, key: str) -> None:
    with _setting_up(viewer, fight) as setup:
        _store(fight, setup, seats=tuple(seat for seat in setup.seats if seat.id != key), last_request="")


def save_setup(viewer: Viewer, fight: Fight, name: str) -> SavedSetup:
    """Keep how the fight began, to use again. One of the same name is replaced."""
    journal.require_gm(viewer)
    return fight.campaign.setups.update_or_create(name=clean_name(name), defaults={"setup": fight.setup})[0]


def start(viewer: Viewer, fight: Fight, narration: str = "", house: Shape | None = None) -> None:
    """Publish the opening. The fight keeps the sheets and house rules as they are now."""
    journal.require_gm(viewer)
    with journal.locked(fight):
        if fight.status != Fight.Status.SETUP:
            return
        campaign, ruleset, setup = fight.campaign, fight.ruleset, parse(Setup, fight.setup)
        if not setup.seats:
            raise Refusal(_("Add someone to the fight first."))
        entrants, narration = lineup.entrants(campaign, setup.seats), rounds.clean_narration(narration)
        first = fight.rounds.create(number=1, deadline=rounds.next_deadline(fight))
        options = parse(ruleset.options_shape, setup.options)
        events, state = resolving.begin(
            ruleset, options, house or campaign.house, entrants, KeyedDice(first.secret)
        )
        opening = fight.rounds.create(number=0, secret="", narration=narration)
        opening.publication = opening.publications.create(
            steps=[{"gm": "join", "combatant": entrant.dump()} for entrant in entrants],
            events=[event.dump() for event in events],
            state=ruleset.dump_state(state),
            narration=narration,
        )
        opening.save(update_fields=["publication"])
        fight.entries.create(round=0, kind=Entry.Kind.START, actor=viewer.name)
        fight.cast.add(
            *campaign.characters.filter(key__in=[each.character for each in entrants if not each.npc])
        )
        fight.watch = create_link(campaign, Role.SPECTATOR, fight.name)
        fight.status, fight.round, fight.version = Fight.Status.RUNNING, 1, fight.version + 1


def configure(viewer: Viewer, fight: Fight, **changes: Any) -> None:
    """Change any of `SETTINGS`, or the open round's `deadline`. Those not given stay as they are."""
    journal.require_gm(viewer)
    with journal.locked(fight):
        if "name" in changes:
            changes["name"] = clean_name(changes["name"])
        for name in changes.keys() & set(SETTINGS):
            setattr(fight, name, changes[name])
        fight.version += 1
        if fight.watch:
            fight.campaign.links.filter(pk=fight.watch.pk).update(name=fight.name)
        if not (fight.running and changes):
            return
        open_round = OpenRound(fight)
        if "deadline" in changes or ("round_hours" in changes and not open_round.round.deadline):
            open_round.round.deadline = changes.get("deadline", rounds.next_deadline(fight))
            open_round.round.save(update_fields=["deadline"])
        fight.paused = fight.paused and fight.self_publishing and "deadline" not in changes
        journal.write(open_round, viewer, Entry.Kind.SETTINGS, {"changed": sorted(changes)})
        rounds.publish_if_due(open_round)


@transaction.atomic
def delete(viewer: Viewer, fight: Fight) -> None:
    journal.require_gm(viewer)
    if fight.watch:
        fight.watch.delete()
    fight.delete()

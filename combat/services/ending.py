"""Ending a fight, and keeping what it cost on the sheets."""

from collections.abc import Collection
from typing import NamedTuple

from characters.access import Viewer
from characters.models import Character
from characters.services import campaigns
from characters.services.sheets import save_character
from combat.models import Fight
from combat.services import journal, rounds
from combat.state.open_round import OpenRound
from combat.state.payloads import DRAFT, Ended, Json
from core.errors import Stale
from core.messages import gettext_lazy as _
from core.shapes import parse
from rules.engine.display import Loss


class Keepable(NamedTuple):
    key: str
    character: Character
    loss: Loss


def keepable(open_round: OpenRound) -> list[Keepable]:
    """The losses that can be kept on sheets. Numbered copies of an NPC have no sheet of their own."""
    combatants = open_round.state.combatants.values()
    keys = [combatant.character for combatant in combatants]
    stored = {
        each.key: each
        for each in open_round.fight.campaign.characters.filter(key__in=keys).select_related("mount")
    }
    return [
        Keepable(f"{combatant.id}-{index}", character, loss)
        for combatant in combatants
        if (character := stored.get(combatant.character))
        and (not combatant.npc or character.name == combatant.joined_as)
        for index, loss in enumerate(open_round.ruleset.losses(open_round.state, combatant.id))
    ]


def end(
    viewer: Viewer, fight: Fight, keep: Collection[str] = (), narration: str = "", seen: str | None = None
) -> None:
    """End the fight. `keep` holds keys from `keepable`; `seen` is the draft's revision at that time."""
    journal.require_gm(viewer)
    with journal.changing(fight, finished_too=True) as open_round:
        if fight.finished:
            return
        journal.check_fresh(open_round, DRAFT, seen)
        # Another fight may be ending with the same character, so sheets are read under the lock.
        campaigns.lock(fight.campaign)
        offered = keepable(open_round)
        if set(keep) - {each.key for each in offered}:
            raise Stale(_("Someone changed this since you saw it. Check it and send it again."), "keep")
        changed: dict[str, tuple[Json, Json]] = {}
        for key, character, loss in offered:
            if key in keep:
                before = character.read_sheet()
                save_character(character, open_round.ruleset.keep(before, loss))
                first = changed[character.key][0] if character.key in changed else before.dump()
                changed[character.key] = first, character.read_sheet().dump()
        fight.status, fight.closing = Fight.Status.FINISHED, rounds.clean_narration(narration)
        journal.write(
            open_round,
            viewer,
            Ended(sheets=changed, published=rounds.publish_last_steps(open_round)),
            undoable=True,
        )


def take_back(fight: Fight, ended: Ended) -> None:
    """Reopen a fight. Kept losses come off the sheets, except where a field has changed again since."""
    fight.status = Fight.Status.RUNNING
    campaigns.lock(fight.campaign)
    for character in fight.campaign.characters.filter(key__in=ended.sheets):
        before, after = ended.sheets[character.key]
        now = character.read_sheet().dump()
        restored = {key: before[key] if value == after[key] else value for key, value in now.items()}
        save_character(character, parse(fight.campaign.sheet_shape, restored))

"""Ending a fight, and keeping what it cost on the sheets."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from django.core.exceptions import PermissionDenied

from characters.access import Viewer
from characters.models import Bearer, Character, Mount, new_key
from characters.services import campaigns, losses
from combat.models import Entry, Fight
from combat.services import journal, publishing, rounds
from combat.state.open_round import OpenRound
from combat.state.payloads import DRAFT, Ended, Undone
from core.errors import Refusal, Stale
from core.messages import gettext_lazy as _
from core.shapes import parse
from rules.engine.losses import Kept, Loss, Steed
from web.revisions import revision_of


class Keepable(NamedTuple):
    key: str
    character: Character
    loss: Loss
    bearer: Bearer  # the character, or the mount that took it
    mark: str  # the same for the same loss, whatever else is corrected
    was_kept: bool | None  # when an earlier ending was undone; None if it was not offered then

    @property
    def suggested(self) -> bool:
        """Ending again leaves the sheets as they were, so that a wound healed meanwhile stays healed."""
        return not self.character.npc if self.was_kept is None else self.was_kept

    def record_key(self, ending: str) -> str:
        return f"{ending}-{self.mark}"

    def is_on_its_sheet(self, ending: str) -> bool:
        return any(record.key == self.record_key(ending) for record in self.bearer.records())


def keepable(open_round: OpenRound) -> list[Keepable]:
    """The losses that can be kept on sheets. Numbered copies of an NPC have no sheet of their own."""
    return list(_keepable(open_round))


def _keepable(open_round: OpenRound) -> Iterator[Keepable]:
    campaign, state = open_round.fight.campaign, open_round.state
    keys = [combatant.character for combatant in state.combatants.values()]
    stored = {each.key: each for each in campaign.characters.filter(key__in=keys).select_related("mount")}
    stable, alike = campaign.mounts.all(), Counter[str]()
    undo = open_round.fight.entries.filter(reverts__kind=Entry.Kind.END).last()
    earlier = parse(Undone, undo.data).on_sheets if undo else {}
    for one in state.combatants.values():
        character = stored.get(one.character)
        if character is None or (one.npc and character.name != one.joined_as):
            continue
        for index, loss in enumerate(open_round.ruleset.losses.taken(state, one.id)):
            if bearer := _mount(loss.mount, character, stable) if loss.mount else character:
                mark = revision_of([one.id, bearer.key, loss.change])
                alike[mark] += 1
                mark = f"{mark}-{alike[mark]}"
                yield Keepable(f"{one.id}-{index}", character, loss, bearer, mark, earlier.get(mark))


def _mount(steed: Steed, rider: Character, stable: Collection[Mount]) -> Mount | None:
    """The stored mount that fought. With no key, it is the rider's own or the only one so called."""
    if steed.key:
        return next((mount for mount in stable if mount.key == steed.key), None)
    namesakes = [mount for mount in stable if mount.read_sheet().known_as == steed.sheet.known_as]
    if rider.mount in namesakes:
        return rider.mount
    return namesakes[0] if len(namesakes) == 1 and namesakes[0].sheet["name"] else None


def end(
    viewer: Viewer, fight: Fight, keep: Collection[str] = (), narration: str = "", seen: str | None = None
) -> None:
    """End the fight. `keep` holds keys from `keepable`; `seen` is the draft's revision at that time."""
    journal.require_gm(viewer)
    with journal.changing(fight, finished_too=True) as open_round:
        if fight.finished:
            return
        journal.check_fresh(open_round, DRAFT, seen)
        finish(viewer, open_round, keep, narration)


def finish(viewer: Viewer, open_round: OpenRound, keep: Collection[str] = (), narration: str = "") -> None:
    """The caller holds the fight's lock, and has checked who may."""
    fight = open_round.fight
    # Another fight may be ending with the same character, so sheets are read under the lock.
    campaigns.lock(fight.campaign)
    chosen, earlier = _chosen(keepable(open_round), keep), _first_ending(fight)
    fight.status, fight.closing = Fight.Status.FINISHED, rounds.clean_narration(narration)
    key = earlier[0] if earlier else new_key()
    ended = Ended(key=key, kept=bool(chosen), published=publishing.publish_last_steps(open_round))
    journal.write(open_round, viewer, ended, undoable=True)
    _keep(fight, chosen)


def left_to_keep(viewer: Viewer, open_round: OpenRound) -> list[Keepable]:
    """A finished fight's losses that are on no sheet: any for a GM, their own for a player who ran it."""
    fight = open_round.fight
    if not (fight.finished and (viewer.is_gm or fight.players_own)) or not (first := _first_ending(fight)):
        return []
    theirs = (
        each for each in keepable(open_round) if viewer.is_gm or each.character.key in viewer.character_keys
    )
    return [each for each in theirs if not each.is_on_its_sheet(first[0])]


def keep_later(viewer: Viewer, fight: Fight, keep: Collection[str]) -> None:
    """Put some of `left_to_keep` on the sheets."""
    with journal.changing(fight, finished_too=True) as open_round:
        if not (viewer.is_gm or fight.players_own):
            raise Refusal(_("In this fight, that is for the GM to do."))
        if not fight.finished:
            raise Stale(_("This fight has not ended."))
        campaigns.lock(fight.campaign)
        chosen = _chosen(keepable(open_round), keep)
        if not (viewer.is_gm or {each.character.key for each in chosen} <= viewer.character_keys):
            raise PermissionDenied
        _keep(fight, chosen)
        fight.version += 1


def take_back(fight: Fight, ended: Ended) -> dict[str, bool]:
    """Reopen a fight. What was kept from it comes off the sheets, and nothing else does.

    Returns which of its losses were on them, for `Undone.on_sheets`.
    """
    campaigns.lock(fight.campaign)
    on_sheets = {each.mark: each.is_on_its_sheet(ended.key) for each in keepable(OpenRound(fight))}
    fight.status = Fight.Status.RUNNING
    losses.take_back(fight.campaign, ended.key)
    return on_sheets


def _chosen(offered: Sequence[Keepable], keys: Collection[str]) -> list[Keepable]:
    if set(keys) - {each.key for each in offered}:
        raise Stale(_("Someone changed this since you saw it. Check it and send it again."), "keep")
    return [each for each in offered if each.key in keys]


def _first_ending(fight: Fight) -> tuple[str, datetime] | None:
    entry = fight.entries.filter(kind=Entry.Kind.END).first()
    return (parse(Ended, entry.data).key, entry.at) if entry else None


def _keep(fight: Fight, chosen: Sequence[Keepable]) -> None:
    """Ending again gives a loss the key and time that it had, so what has been done about it since holds."""
    first = _first_ending(fight)
    assert first is not None
    ending, at = first
    records = defaultdict[Bearer, list[Kept]](list)
    for each in chosen:
        key = each.record_key(ending)
        records[each.bearer].append(
            Kept(key=key, change=each.loss.change, at=at, ending=ending, fight=fight.name)
        )
    for bearer, new in records.items():
        losses.keep(bearer, new)

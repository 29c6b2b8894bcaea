"""What moderators read of a whole fight: where people decided, and who declared what and when."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from combat.models import Fight
from combat.record import interventions, recaps, secret_tests, undos
from combat.record.declarations import Declaring, declarings
from combat.record.interventions import Intervention
from combat.record.versions import Version, versions_of
from combat.state.open_round import OpenRound, audience_of
from combat.state.payloads import Change
from core.messages import verbatim


def interventions_of(fight: Fight, published: Sequence[Version] | None = None) -> list[Intervention]:
    """By round and time. `published` saves loading the fight's versions again."""
    whole, history = defaultdict[int, list[Change]](list), defaultdict[int, list[Change]](list)
    for entry in fight.entries.all():
        change = Change.of(fight.ruleset, entry)
        whole[entry.round].append(change)
        history[entry.round].append(change.in_public())

    found: dict[object, Intervention] = {}
    for version in published or versions_of(fight):
        # What two versions of a round share is listed once, as the later one has it.
        found |= interventions.in_version(version, history[version.round.number])
        found |= secret_tests.shown_in(version, whole)
    if fight.finished:
        # The last corrections reach the closing summary without a round of their own.
        found |= interventions.in_closing(
            OpenRound(fight).scene(audience_of(None, fight)), history[fight.round]
        )
    listed = [*found.values(), *_renewals(fight)]
    for changes in history.values():
        listed += [
            Intervention.by(undo, "undo", what, reason) for undo, what, reason in undos.reopenings(changes)
        ]
    return sorted(listed, key=lambda each: (each.round, each.at))


def _renewals(fight: Fight) -> Iterator[Intervention]:
    """Listed at once, not when the round is published: rounds on the forum may be missing from the record."""
    for played in filter(fight.plays, fight.rounds.exclude(replaces="")):
        for notice in recaps.new_fingerprint(played):
            yield Intervention(
                "renewal",
                played.number,
                played.renewed or fight.campaign.created,  # A campaign file does not say when.
                "",
                notice,
                replaced=verbatim("{fingerprint}", fingerprint=played.replaces),
                imported=played.renewed is None,
            )


def declarations_of(fight: Fight, number: int) -> list[Declaring] | None:
    """Those of one round, as it was last published. None if it has never been."""
    versions = (
        [each for each in versions_of(fight, number) if not each.publication.closing]
        if 0 < number <= fight.round
        else []
    )
    if not versions:
        return None
    history = [Change.of(fight.ruleset, entry) for entry in fight.entries.filter(round=number)]
    return list(declarings(versions[-1], history))

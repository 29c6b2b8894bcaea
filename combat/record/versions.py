"""Every version of every published round, as the public may know it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse

from combat.models import Fight, Publication, Round
from combat.record import recaps
from combat.state.open_round import audience_of, published_scene
from core.messages import Message
from rules.engine.audience import Scene


@dataclass(frozen=True)
class Version:
    """One publishing of a round."""

    fight: Fight
    round: Round
    publication: Publication
    ordinal: int  # 1 is what the round first said

    def get_absolute_url(self) -> str:
        if self.current:
            return reverse("record_round", args=[self.fight.address, self.round.number])
        return reverse("record_version", args=[self.fight.address, self.round.number, self.ordinal])

    @property
    def current(self) -> bool:
        return self.round.publication_id == self.publication.pk

    @property
    def narration(self) -> str:
        # A reopened round's own narration is a draft again.
        return self.round.narration if self.current else self.publication.narration

    @property
    def notices(self) -> list[Message]:
        return recaps.notices(self.round, self.publication, self.scene)

    @cached_property
    def scene(self) -> Scene:
        return published_scene(self.fight, self.publication, audience_of(None, self.fight))


def versions_of(fight: Fight, number: int | None = None) -> list[Version]:
    """Whatever has been published of one round or of all, oldest first, even if it was undone since."""
    publications = Publication.objects.filter(round__fight=fight).select_related("round")
    if number is not None:
        publications = publications.filter(round__number=number)
    found, counts = [], Counter[int]()
    for publication in publications.order_by("round__number", "pk"):
        counts[publication.round_id] += 1
        found.append(Version(fight, publication.round, publication, counts[publication.round_id]))
    return found

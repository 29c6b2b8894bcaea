"""Disputes over an attacker's claims. A blow is known by its target, and its place among theirs from 1."""

from django.core.exceptions import PermissionDenied

from characters.access import Viewer
from characters.models import Role
from combat.models import Fight
from combat.services import journal, posting, publishing, ruling, vetting
from combat.state.open_round import OpenRound, audience_of
from core.errors import Refusal, Stale
from core.messages import gettext_lazy as _
from rules.engine import waiting
from rules.engine.declarations import Decide, Dispute, Object
from rules.engine.steps import Step


def dispute(
    viewer: Viewer, fight: Fight, who: str, place: int, terms: Dispute, seen: str | None = None
) -> None:
    """`seen` is the revision of the defender's sitting, here and below."""
    with journal.changing(fight) as open_round:
        vetting.check_right(viewer, open_round, who)
        if _is_fresh(viewer, open_round, who, seen, "dispute", place, terms.dump()):
            _take(viewer, open_round, Object(who=who, blow=place, **dict(terms)))


def accept(viewer: Viewer, fight: Fight, who: str, place: int, seen: str | None = None) -> None:
    """The attacker's player, or the GM, gives way."""
    with journal.changing(fight) as open_round:
        if _is_fresh(viewer, open_round, who, seen, "accept", place):
            blow = waiting.find(open_round.state, who, place)
            attacker = open_round.state.combatants[blow.who]
            if not (viewer.is_gm or audience_of(viewer, fight).plays(attacker)):
                raise PermissionDenied
            by_gm = viewer.is_gm and not attacker.npc
            asked = blow.dispute or {}
            terms = {**asked, "reason": "", "by": "referee"} if by_gm else {"by": "attacker"}
            _take(viewer, open_round, Decide.model_validate({"who": who, "blow": place, **terms}))


def withdraw(viewer: Viewer, fight: Fight, who: str, place: int, seen: str | None = None) -> None:
    with journal.changing(fight) as open_round:
        vetting.check_right(viewer, open_round, who)
        if _is_fresh(viewer, open_round, who, seen, "withdraw", place):
            _take(viewer, open_round, Decide(who=who, blow=place, by="defender"))


def decide(
    viewer: Viewer, fight: Fight, who: str, place: int, terms: Dispute, seen: str | None = None
) -> None:
    """A GM or a moderator settles it, on any terms. With none, the claims stand."""
    if viewer.role not in (Role.GM, Role.MODERATOR):
        raise PermissionDenied
    with journal.changing(fight) as open_round:
        if _is_fresh(viewer, open_round, who, seen, "decide", place, terms.dump()):
            _take(viewer, open_round, Decide(who=who, blow=place, **dict(terms)))


def _is_fresh(viewer: Viewer, open_round: OpenRound, who: str, seen: str | None, *what: object) -> bool:
    """False for a repeat, which has nothing left to do."""
    posting.check_pace(open_round)
    if who not in open_round.scene(audience_of(viewer, open_round.fight)).names:
        raise Refusal(_("No such blow is waiting."), "blow")
    if journal.is_repeat(viewer, open_round.fight, seen, who, *what):
        return False
    posting.check_fresh(open_round, viewer, who, seen)
    return True


def _take(viewer: Viewer, open_round: OpenRound, step: Step) -> None:
    if open_round.locked and step.about in open_round.agenda.declarations:
        raise Stale(_("The dice of this blow are in the GM's draft already."))
    # Whoever must now reply, or has been kept waiting, gets their full time.
    publishing.extend(open_round)
    ruling.add_steps(viewer, open_round, [step], None)

"""Background work that the poller runs from time to time."""

import logging

from django.db.models import F, Q
from django.utils import timezone

from combat.models import Fight
from combat.services import journal
from combat.services.rounds import publish_if_due
from combat.state.open_round import OpenRound

logger = logging.getLogger(__name__)


def publish_overdue() -> None:
    """Act on deadlines that have passed. Every process calls this, so each is checked again under lock."""
    overdue = Fight.objects.filter(
        Q(self_publishing=True) | Q(setup__options__pace="posts"),
        status=Fight.Status.RUNNING,
        paused=False,
        rounds__number=F("round"),
        rounds__deadline__lte=timezone.now(),
    )
    for pk in overdue.values_list("pk", flat=True):
        try:
            fight = Fight.objects.select_related("campaign").get(pk=pk)
            with journal.locked(fight):
                if fight.running:
                    publish_if_due(OpenRound(fight))
        except Exception:
            # One broken fight must not hold up the others.
            logger.exception("Fight %s could not publish itself", pk)

"""Work that falls due with time, not with a request."""

import logging

from django.db.models import F
from django.utils import timezone

from combat.models import Fight
from combat.services import journal
from combat.services.rounds import publish_if_due
from combat.state.open_round import OpenRound

logger = logging.getLogger(__name__)


def publish_overdue() -> None:
    """Every process's poller calls this. The row lock and a second look make it act once."""
    overdue = Fight.objects.filter(
        self_publishing=True,
        status=Fight.Status.RUNNING,
        paused=False,
        rounds__number=F("round"),
        rounds__deadline__lte=timezone.now(),
    )
    for fight in overdue.select_related("campaign"):
        try:
            with journal.locked(fight):
                if fight.running:
                    publish_if_due(OpenRound(fight))
        except Exception:
            # One broken fight must not hold up the others.
            logger.exception("Fight %s could not publish itself", fight.pk)

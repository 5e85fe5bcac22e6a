"""Ending the games whose time is up."""

import logging
from collections.abc import Collection
from datetime import datetime
from typing import Literal

from django.db import transaction
from django.utils import timezone

from lobby.actions.changes import expire, is_overdue
from lobby.core import metrics
from lobby.core.refusals import OUTAGES
from lobby.games import kinds
from lobby.models import Game, GameQuerySet, Status
from lobby.play import processes, snapshots
from lobby.rules import Refusal

logger = logging.getLogger(__name__)


#: What became of an overdue game. It is `missed` if a move or another process got to the game first.
Expiry = Literal["ended", "deleted", "missed", "failed"]


def overdue(moment: datetime) -> GameQuerySet:
    games = Game.objects.filter(deadline__lte=moment, kind__in=list(kinds))
    return games.exclude(processes.may_hold_a_move(moment)).order_by("deadline")


def expire_batch(moment: datetime, most: int, skip: Collection[str] = ()) -> dict[str, Expiry]:
    """Apply deadlines up to `moment`, each in its own transaction. One that raises is logged and left."""
    # This simpler query keeps an idle sweep cheap.
    if not Game.objects.filter(deadline__lte=moment).exists():
        return {}
    results: dict[str, Expiry] = {}
    for game_id in overdue(moment).exclude(pk__in=skip).values_list("pk", flat=True)[:most]:
        try:
            results[game_id] = _expire(game_id, moment)
        except Refusal:
            results[game_id] = "missed"
        except OUTAGES:
            raise
        except Exception:
            logger.exception("The deadline of game %s could not be applied", game_id)
            results[game_id] = "failed"
    return results


@transaction.atomic
def _expire(game_id: str, moment: datetime) -> Expiry:
    snapshot = snapshots.lock(game_id)
    # The system clock may have been stepped back since, and the deadline with it.
    if not is_overdue(snapshot.game, min(moment, timezone.now())):
        return "missed"
    was_open = snapshot.game.status == Status.OPEN
    metrics.scheduler_lag.observe((timezone.now() - (snapshot.game.deadline or moment)).total_seconds())
    expire(snapshot, moment)
    return "deleted" if was_open else "ended"

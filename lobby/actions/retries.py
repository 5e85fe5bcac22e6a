"""Playing on against the computer from a position of a finished game."""

from django.db import transaction
from django.utils import timezone

from lobby.core import rate_limits, refusals
from lobby.models import Opponent, Player, Seat
from lobby.play import downtime, snapshots
from lobby.play.engine_access import require_engine_allowed
from lobby.play.permissions import seat_of
from lobby.play.snapshots import Snapshot
from lobby.rules import Refusal, gettext_noop

from . import quotas
from .creating import build_game, created_with, insert_game
from .history import History
from .terms import Terms


def retry_game(
    game_id: str,
    player: Player,
    step: int,
    *,
    as_mover: bool = False,
    level: str | None = None,
    address: str | None = None,
    key: str = "",
) -> Snapshot:
    """A game against the computer from the position after `step` moves of a finished game.

    The player keeps their seat, or with `as_mover` takes the one that is to move there.
    """
    rate_limits.GAMES.hit(player.pk, address)
    old = snapshots.load(game_id)
    seat = seat_of(old, player)
    if not old.is_over or old.kind.has_secrets or not old.kind.levels:
        raise refusals.not_allowed(gettext_noop("Only a finished game without secrets can be tried again."))
    require_engine_allowed(player, old.kind.name)
    history = History.replayed(old.options, old.moves[:step])
    if not 0 <= step <= len(old.moves) or history.position.outcome():
        raise Refusal("bad_option", gettext_noop("Choose a position from before the end."))
    if as_mover or old.game.imported:
        seat = history.position.to_act()[0]
    # The game has the old deal, and its rematch is dealt from what was first asked for.
    terms = Terms(old.kind.name, old.game.asked_options, Opponent.COMPUTER, level or old.game.level or None)
    downtime.refund_pending()
    with transaction.atomic():
        quotas.lock_quotas()
        now = timezone.now()
        earlier = created_with(player, key)
        if earlier is None:
            seats = [Seat(number=seat, player=player, address=address), Seat(number=1 - seat)]
            return insert_game(old.kind, build_game(terms, player, key), seats, now, history)
    return snapshots.load(earlier)

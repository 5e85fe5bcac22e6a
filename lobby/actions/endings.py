"""The ways to end a game other than by its rules."""

from collections.abc import Collection

from django.db import transaction

from .. import notices, timing
from ..models import Game, Player, Status
from ..rules import Outcome, Refusal, gettext_noop
from ..snapshots import Snapshot
from .changes import changing, delete, finish, require_active, seat_of


def resign(game_id: str, player: Player) -> Snapshot:
    with changing(game_id) as (live, now):
        seat = seat_of(live, player)
        require_active(live)
        if live.position.is_safe(seat):
            raise Refusal("not_allowed", gettext_noop("You cannot lose any more, so you cannot resign."))
        finish(live, Outcome(1 - seat, "resigned"), now)
        return live


def abort(game_id: str, player: Player) -> Snapshot:
    with changing(game_id) as (live, now):
        seat_of(live, player)
        require_active(live)
        if live.both_have_moved:
            raise Refusal("not_allowed", gettext_noop("You have both moved, so it is too late to abort."))
        finish(live, Outcome(None, "aborted"), now)
        return live


def claim(game_id: str, player: Player) -> Snapshot:
    """Win against an opponent who has gone."""
    with changing(game_id) as (live, now):
        seat = seat_of(live, player)
        require_active(live)
        if timing.claim_in(live, seat, now) != 0:
            raise Refusal(
                "not_allowed",
                gettext_noop("You can claim the win only once your opponent has gone for good."),
            )
        finish(live, Outcome(seat, "abandoned"), now)
        return live


def cancel(game_id: str, player: Player) -> None:
    """Delete a game that nobody has joined."""
    with changing(game_id) as (live, _now):
        seat_of(live, player)
        if live.game.status != Status.OPEN:
            require_active(live)
            raise Refusal("not_allowed", gettext_noop("Someone has joined, so it is too late to cancel."))
        delete(live)


@transaction.atomic
def delete_games(game_ids: Collection[str]) -> int:
    """Delete games whatever their state, tell whoever has them open, and return how many there were."""
    games = Game.objects.filter(pk__in=game_ids).order_by("pk")
    held = list(games.select_for_update().values_list("pk", flat=True))
    Game.objects.filter(pk__in=held).only("pk").delete()
    notices.announce_games(*held, lists=True)
    return len(held)

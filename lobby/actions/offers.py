"""Draws, takebacks and rematches: what needs the other player's consent."""

from datetime import datetime

from ..models import Offer, Player
from ..refusals import not_allowed
from ..rules import Outcome, Refusal, gettext_noop
from ..snapshots import Snapshot
from .changes import changing, finish, require_active, save, seat_of, set_offer
from .creating import create_rematch, require_willing
from .moves import last_move_of, refuse_offer, take_back

#: A player may ask in vain this often, and once more for every so many moves of their own.
FREE_OFFERS = 3
MOVES_PER_OFFER = 10


def make_offer(game_id: str, player: Player, what: Offer, *, address: str | None = None) -> Snapshot:
    """Offer something. The same offer from both is agreement, and the computer agrees at once."""
    with changing(game_id) as (live, now):
        game, seat = live.game, seat_of(live, player)
        is_repeat = (game.offer, game.offer_seat) == (what, seat) or (what == Offer.REMATCH and game.rematch)
        if is_repeat:
            return live
        if game.offer == what:
            _agree(live, seat, address, now)
            return live
        check_offer(live, seat, what)
        if what == Offer.REMATCH:
            require_willing(live.seats.values())
        set_offer(game, what, seat)
        if live.computer_seat is None:
            save(live)
        else:
            _agree(live, seat, address, now)
        return live


def answer_offer(
    game_id: str, player: Player, offer_id: int, *, accept: bool, address: str | None = None
) -> Snapshot:
    """Accept or decline the standing offer. Declining your own withdraws it."""
    with changing(game_id) as (live, now):
        seat = seat_of(live, player)
        if live.game.offer_id != offer_id:
            raise Refusal("stale_offer", gettext_noop("That offer no longer stands."))
        if not accept:
            refuse_offer(live)
            save(live)
        elif live.game.offer_seat == seat:
            raise not_allowed(gettext_noop("Only your opponent can accept your offer."))
        else:
            _agree(live, seat, address, now)
        return live


def check_offer(live: Snapshot, seat: int, what: Offer) -> None:
    """Raise the reason, if there is one, why this seat cannot make this offer now."""
    if what != Offer.REMATCH:
        require_active(live)
    elif not live.is_over:
        raise not_allowed(gettext_noop("A rematch has to wait until this game is over."))
    if what == Offer.DRAW and live.computer_seat is not None:
        raise not_allowed(gettext_noop("The computer always plays on."))
    if what == Offer.TAKEBACK:
        _check_takeback(live, seat)
    if what == Offer.REMATCH and live.game.imported:
        raise not_allowed(gettext_noop("This game came from a file, so there is nobody to play again."))
    if live.game.offer:
        raise not_allowed(gettext_noop("Another offer is waiting for an answer."))
    if (excess := live.seats[seat].offers_refused - FREE_OFFERS) >= 0:
        earned = 0 if live.is_over else sum(played.seat == seat for played in live.moves) // MOVES_PER_OFFER
        if excess >= earned:
            raise not_allowed(gettext_noop("You have asked often enough for now."))


def _check_takeback(live: Snapshot, seat: int) -> None:
    if live.kind.has_secrets:
        raise not_allowed(gettext_noop("Moves in this game reveal secrets, so they cannot be taken back."))
    if live.game.rated:
        raise not_allowed(gettext_noop("A rated game has no takebacks."))
    last = last_move_of(live, seat)
    if last is None or any(live.position.is_final(index) for index in range(last, len(live.moves))):
        raise not_allowed(gettext_noop("You have no move to take back."))


def _agree(live: Snapshot, actor: int, address: str | None, now: datetime) -> None:
    what, asker = live.game.offer, live.game.offer_seat or 0
    set_offer(live.game)
    if what == Offer.DRAW:
        finish(live, Outcome(None, "agreed"), now)
        return
    if what == Offer.TAKEBACK:
        take_back(live, asker, now)
    else:
        live.game.rematch = create_rematch(live, actor, address, now).game.id
    save(live)

"""Moves. A form, a socket, the API and the computer all come through `play`."""

from contextlib import suppress
from datetime import datetime

from django.db import transaction

from .. import metrics, rates, refusals, timing
from ..models import Move, Offer, Player, Status
from ..rules import LONGEST_MOVE, Played, Refusal, gettext_noop
from ..snapshots import Snapshot
from .changes import Outdated, assuming, changing, finish, save, seat_of, set_offer


def play(
    game_id: str, player: Player | None, move: str, turn: int | None = None, *, known: Snapshot | None = None
) -> Snapshot:
    """Make a move for a player or, with None, for the computer.

    With `turn`, the move is applied only on that turn, and a repeat of it succeeds without a change. So a
    caller that heard no answer can always send it again. `known`, the game as the caller last saw it, saves
    the reading if it is still current.
    """
    if known:
        with suppress(Outdated, Refusal), assuming(known) as (live, now):
            make_move(live, _mover(live, player), move, now, turn)
            return live
    # Legal moves are not counted: a game has only so many, and no player is too fast.
    mover = player.pk if player else ""
    rates.REFUSED_MOVES.require_room(mover)
    try:
        with changing(game_id) as (live, now):
            seat = _mover(live, player)
            if not _is_repeat(live, seat, move, turn):
                make_move(live, seat, move, now, turn)
            return live
    except Refusal:
        rates.REFUSED_MOVES.spend(mover)
        raise


def make_move(live: Snapshot, seat: int, typed: str, now: datetime, turn: int | None = None) -> None:
    """Apply a move to a game that is held."""
    game = live.game
    if turn not in (None, game.turns[seat]):
        raise Refusal("stale_turn", gettext_noop("The game had moved on, so that move was not made."))
    if live.is_over:
        raise refusals.game_over()
    if seat not in game.to_act:
        if game.status == Status.OPEN:
            raise refusals.not_started()
        raise Refusal("not_your_turn", gettext_noop("It is not your turn. Wait for your opponent."))
    move = _read(live, typed)
    position = live.position.apply(seat, move)

    control, was_running = game.time_control, seat in timing.running(live)
    # Both share one deadline for preparing in a timed game, and an open game's is for someone to join.
    if game.status == Status.ACTIVE and not (control and position.in_setup()):
        timing.charge(live, now)
    if control and was_running and not position.outcome():
        game.set_clock(seat, control.after_move(game.remaining[seat]))

    row = Move(game=game, number=len(live.moves), seat=seat, turn=game.turns[seat], text=move, at=now)
    live.position = position
    live.moves.append(Played(seat, move))
    live.turns.append(row.turn)
    game.advance_turn(seat)
    _settle_offer(live, seat)

    if outcome := live.position.outcome():
        finish(live, outcome, now)
    else:
        timing.schedule(live, now)
        save(live)
    live.position = live.kind.save_move(row, position)
    transaction.on_commit(metrics.moves.labels(game.kind).inc)


def last_move_of(live: Snapshot, seat: int) -> int | None:
    """The index of the move to which a takeback for that seat would go back."""
    return next((index for index in reversed(range(len(live.moves))) if live.moves[index].seat == seat), None)


def take_back(live: Snapshot, seat: int, now: datetime) -> None:
    """Undo that seat's last move and all after it, in a game that is held."""
    keep = last_move_of(live, seat) or 0
    timing.charge(live, now)
    live.game.moves.filter(number__gte=keep).delete()
    live.moves, live.position = live.kind.restore(live.game, live.options, live.moves[:keep])
    del live.turns[keep:]
    control = live.game.time_control
    for number in live.seats:
        live.game.advance_turn(number)
        if control and control.is_per_move and number not in timing.running(live):
            live.game.set_clock(number, control.seconds)
    timing.schedule(live, now)


def refuse_offer(live: Snapshot) -> None:
    if live.game.offer_seat is not None:
        live.seats[live.game.offer_seat].offers_refused += 1
    set_offer(live.game)


def _settle_offer(live: Snapshot, mover: int) -> None:
    # The recipient's move declines. The asker's own move changes what a takeback would undo, so it lapses.
    if live.game.offer == Offer.TAKEBACK or live.game.offer_seat == 1 - mover:
        refuse_offer(live)


def _mover(live: Snapshot, player: Player | None) -> int:
    seat = live.computer_seat if player is None else seat_of(live, player)
    if seat is None:
        raise refusals.not_a_player()
    return seat


def _read(live: Snapshot, typed: str) -> str:
    if len(typed) > LONGEST_MOVE:
        raise Refusal("bad_move", gettext_noop("That is too long to be a move."))
    return live.position.read(typed)


def _is_repeat(live: Snapshot, seat: int, typed: str, turn: int | None) -> bool:
    if turn in (None, live.game.turns[seat]):
        return False
    try:
        return (Played(seat, _read(live, typed)), turn) in zip(live.moves, live.turns, strict=True)
    except Refusal:
        return False

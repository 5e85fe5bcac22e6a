"""Drawing the outcomes of `Position.chance`, in the transaction of the change that led to them."""

from datetime import datetime

from lobby.models import Move, Status
from lobby.play import timing
from lobby.play.snapshots import Snapshot
from lobby.rules import CHANCE, Played, awaits_chance, draw_outcome

from .terms import system_random

#: Rules that ask for more draws in a row are taken to be faulty, since they would hold the lock for ever.
MOST_DRAWS = 1000


def draw_chance(snapshot: Snapshot, now: datetime) -> None:
    """Draw and store outcomes until a player is to act or the rules end the game, which must be locked.

    Nothing is drawn before both seats are taken, so that nobody can cancel a game that began badly.
    The caller saves the game, and finishes it if its position has an outcome.
    """
    game, first = snapshot.game, len(snapshot.moves)
    while game.status == Status.ACTIVE and awaits_chance(snapshot.position):
        number, outcome = len(snapshot.moves), draw_outcome(snapshot.position, system_random)
        if number - first == MOST_DRAWS:
            raise RuntimeError(f"The rules of {game.kind} never stop asking for chance.")
        row = Move(game_id=game.id, number=number, seat=CHANCE, turn=0, text=outcome, at=now)
        snapshot.position = snapshot.kind.save_move(row, snapshot.position.apply(CHANCE, outcome))
        snapshot.moves.append(Played(CHANCE, outcome))
        snapshot.turns.append(row.turn)
        if not snapshot.position.outcome():
            timing.schedule(snapshot, now)

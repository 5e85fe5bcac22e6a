"""Answers the moves of a Nim puzzle, by how long each win takes. `nim.theory` says who wins."""

from functools import cache

from lobby.puzzles import Answer

from ..rules import Options, Position, Take
from ..theory import is_lost, winning_takes


def moves_to_win(position: Position) -> int:
    """Return how many more moves the winner makes with best play, whichever player is to move."""
    piles = tuple(sorted(pile for pile in position.piles if pile))
    return 0 if position.outcome() else _moves_to_win(Position(piles, position.max_take, position.last_wins))


@cache
def _moves_to_win(position: Position) -> int:
    if is_lost(position):
        return max(moves_to_win(position.after(take)) for take in position.takes())
    return 1 + min(moves_to_win(position.after(take)) for take in winning_takes(position))


def longest_defence(position: Position) -> Take:
    """Return the take that holds out longest, and of several the one that leaves the fewest winning takes."""

    def resistance(take: Take) -> tuple[int, int, int]:
        after = position.after(take)
        # Varying the take lets a learner see that every one has an answer.
        variety = (take.stones + len(position.moves) // 2) % position.max_take
        return moves_to_win(after), -len(winning_takes(after)), variety

    return max(position.takes(), key=resistance)


def quickest_win(position: Position) -> Take:
    return min(winning_takes(position), key=lambda take: moves_to_win(position.after(take)))


def answer(options: Options, moves: tuple[str, ...], move: str, left: int) -> Answer:
    position = _after(options, (*moves, move))
    if not is_lost(position):
        return Answer(False, (position.spell(quickest_win(position)),))
    return Answer(moves_to_win(position) < left, (position.spell(longest_defence(position)),))


def solve(options: Options, moves: tuple[str, ...], left: int) -> list[str]:
    position = _after(options, moves)
    while not position.outcome():
        position = position.after(longest_defence(position) if is_lost(position) else quickest_win(position))
    return list(position.moves[len(moves) :])


def _after(options: Options, moves: tuple[str, ...]) -> Position:
    position = options.start()
    for move in moves:
        position = position.after(Take.named(move))
    return position

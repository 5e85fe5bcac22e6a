"""Judges an attempt at a puzzle. This module runs in an engine worker, without Django."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from lobby.puzzles import Answer, Puzzle
from lobby.rules import Options, Position, Refusal, gettext_noop

Result = Literal["continue", "solved", "failed"]


class Progress(NamedTuple):
    result: Result
    #: The solver's moves and the replies, as far as they were judged, without `line`.
    moves: list[str]
    #: The reply to the solver's last move or, if that move was wrong, the moves that refute it.
    line: tuple[str, ...] = ()


def judge(
    answer: Callable[[Any, tuple[str, ...], str, int], Answer], puzzle: Puzzle, typed: Sequence[str]
) -> Progress:
    """Judge the solver's moves up to the first wrong one. Each reply must be the one that the site gave."""
    position = position_after(puzzle.options, puzzle.moves)
    (solver,), progress = position.to_act(), Progress("continue", [])
    for number, text in enumerate(typed):
        if position.outcome():
            raise Refusal("game_over", gettext_noop("This puzzle is already over."))
        earlier, move = progress.moves, position.read(text)
        position = position.apply(position.to_act()[0], move)
        if outcome := position.outcome():
            progress = Progress("solved" if outcome.winner == solver else "failed", [*earlier, move])
        elif number % 2 == 0:
            left = puzzle.wins_in - number // 2
            wins, line = answer(puzzle.options, (*puzzle.moves, *earlier), move, left)
            progress = Progress("continue" if wins else "failed", [*earlier, move], line)
            if not wins:
                break
        elif move == progress.line[0]:
            progress = Progress("continue", [*earlier, move])
        else:
            message = gettext_noop("The reply was %(reply)s, not %(move)s.")
            raise Refusal("bad_move", message, reply=progress.line[0], move=move)
    return progress


def position_after(options: Options, moves: Sequence[str]) -> Position:
    position = options.start()
    for move in moves:
        position = position.reapply(position.to_act()[0], move)
    return position

"""The sentences that a review begins with."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from lobby.games import Board, Kind
from lobby.play.reviews import certain_winner, last_missed_win, turning_point


class Sentence(NamedTuple):
    text: str
    #: The step of the replay that shows the move which the sentence is about, if there is one.
    step: int | None = None


def summarize(kind: Kind, board: Board, winner: int | None, setup_moves: int) -> list[Sentence]:
    """Return a sentence about a win that was thrown away, if one was, and one about the result.

    `setup_moves` is how many of the first moves are set-up, which is not numbered.
    """
    turning = turning_point(board.moves, board.review, winner)
    if text := kind.review_summary(board, winner):
        return [Sentence(text, None if turning is None else turning + 1)]
    missed = last_missed_win(board.moves, board.review, winner)
    sentences = [] if missed is None else [_missed_win(board, missed, setup_moves)]
    if turning is not None:
        return sentences if turning == missed else [*sentences, _last_chance(board, turning, setup_moves)]
    if sentences and certain_winner(board.review[-1]) is None:
        return sentences
    return [*sentences, Sentence(_without_turning_point(board, winner, setup_moves))]


def _missed_win(board: Board, index: int, setup_moves: int) -> Sentence:
    if board.moves[index].seat == board.you:
        text = _("You could have won on move %(number)s, with %(best)s instead of %(move)s.")
    else:
        text = _("%(name)s could have won on move %(number)s, with %(best)s instead of %(move)s.")
    return Sentence(text % _params(board, index, setup_moves), index + 1)


def _last_chance(board: Board, index: int, setup_moves: int) -> Sentence:
    if board.moves[index].seat == board.you:
        text = _("Your last chance was on move %(number)s, with %(best)s instead of %(move)s.")
    else:
        text = _("The last chance for %(name)s was on move %(number)s, with %(best)s instead of %(move)s.")
    return Sentence(text % _params(board, index, setup_moves), index + 1)


def _without_turning_point(board: Board, winner: int | None, setup_moves: int) -> str:
    leader = certain_winner(board.review[-1])
    if leader is not None and leader != winner:
        if leader == board.you:
            return _("You had a winning position when the game ended.")
        return _("%(name)s had a winning position when the game ended.") % {"name": board.names[leader]}
    if winner is None:
        return _("The computer finds no forced win for either player.")
    if leader is None and any(judgement.standing for judgement in board.review):
        return _("The computer finds no forced win: the position was still open when the game ended.")
    if (index := _lost_since(board, winner)) is not None:
        text = _("By move %(number)s, the game could no longer be saved.")
        return text % _params(board, index, setup_moves)
    return _("The computer finds no single move that lost the game.")


def _lost_since(board: Board, winner: int) -> int | None:
    """Return the index at which the loser's last unbroken run of moves in a lost position begins."""
    first = None
    for index in reversed(range(len(board.review))):
        if board.moves[index].seat != winner:
            if not board.review[index].lost:
                break
            first = index
    return first


def _params(board: Board, index: int, setup_moves: int) -> dict[str, object]:
    seat, move = board.moves[index]
    number = index + 1 - setup_moves
    return {"name": board.names[seat], "number": number, "move": move, "best": board.review[index].best}

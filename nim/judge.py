"""Judges a Nim move. Nim is solved, so a move keeps a win, throws it away, or had none to keep."""

from lobby.rules import Judgement, Played

from .lines import find_lines
from .rules import Options, Take
from .theory import winning_takes


def judge(options: Options, moves: list[Played], index: int) -> Judgement:
    position = options.start()
    for _seat, earlier in moves[:index]:
        position = position.after(Take.named(earlier))
    seat, move = moves[index]
    wins = [position.spell(take) for take in winning_takes(position)]
    for_mover = -1.0 if seat else 1.0
    if move in wins:
        return Judgement("best", move, for_mover)
    if wins:
        after = position.after(Take.named(move))
        line = [] if after.outcome() else find_lines(options, after)[0].moves
        return Judgement("blunder", find_lines(options, position)[0].move, -for_mover, line=line)
    return Judgement("good", move, -for_mover, lost=True)

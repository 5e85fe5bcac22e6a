"""The computer's Gomoku."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

from lobby.notation import Cell

from .rules import Options, View, position_after, stones_in

DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


def easy(options: Options, view: View, seat: int, rng: Random) -> str:
    """Wins if it can and blocks if it must. Otherwise it builds and blocks lines without looking ahead."""
    position = position_after(options, view.moves)
    if position.may_choose:
        return "white"
    stones = {Cell.named(move): number % 2 for number, move in enumerate(stones_in(view.moves))}
    stones |= {Cell.named(name): 1 for name in view.forbidden}
    worth: defaultdict[Cell, float] = defaultdict(float)
    blocks = []
    for window in _windows(options):
        owners = {stones[cell] for cell in window if cell in stones}
        if len(owners) == 2:
            continue
        empty = [cell for cell in window if cell not in stones]
        if len(empty) == 1:
            if owners == {position.colour}:
                return str(empty[0])
            blocks += empty
        for cell in empty:
            worth[cell] += 5 ** (options.line - len(empty)) * (1.2 if owners == {position.colour} else 1)
    if blocks:
        return str(rng.choice(blocks))

    def appeal(cell: Cell) -> float:
        off_centre = max(abs(2 * cell.x + 1 - options.size), abs(2 * cell.y + 1 - options.size))
        return (worth[cell] + 1) * rng.uniform(0.75, 1.25) - off_centre / 2

    return str(max((cell for cell in Cell.grid(options.size) if cell not in stones), key=appeal))


def _windows(options: Options) -> Iterator[list[Cell]]:
    """Every place on the board where a winning line could lie."""
    reach = options.line - 1
    for cell in Cell.grid(options.size):
        for dx, dy in DIRECTIONS:
            if cell.moved(reach * dx, reach * dy).is_on(options.size):
                yield [cell.moved(step * dx, step * dy) for step in range(options.line)]

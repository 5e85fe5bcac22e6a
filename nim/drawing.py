"""What the board's template draws."""

import math
from typing import Any

from lobby.games import Board

from . import words
from .rules import Position, Take

#: With a higher limit, or several piles, a list to choose from replaces the row of numbers.
MOST_BUTTONS = 9
#: Columns and rows, from the largest jewels to the smallest. board.css has a rule for each.
LAYOUTS = ((7, 2), (7, 3), (8, 4), (7, 5), (10, 5), (13, 7), (17, 10), (17, 15))


def context(board: Board) -> dict[str, Any]:
    now, steps = Position.seen(board.options, board.view), history(board)
    columns, rows = layout(board.options.piles)
    return {
        "left": sum(now.piles),
        "layout": f"{columns}x{rows}",
        "piles": [_pile(now, pile, dealt, steps[-1:]) for pile, dealt in enumerate(board.options.piles)],
        "has_buttons": len(now.piles) == 1 and now.max_take <= MOST_BUTTONS,
        "exchange": [
            {
                "number": len(before.moves) + 1,
                "words": words.taken(board, before, take),
                "stay": range(before.piles[take.pile] - take.stones),
                "go": range(take.stones),
            }
            for before, take in steps[-2:]
        ],
    }


def history(board: Board) -> list[tuple[Position, Take]]:
    """Each move that the view shows, with the position before it."""
    steps, position = [], board.options.start()
    for take in map(Take.named, board.view.moves):
        steps.append((position, take))
        position = position.after(take)
    return steps


def layout(piles: list[int]) -> tuple[int, int]:
    return next(it for it in LAYOUTS if sum(math.ceil(pile / it[0]) for pile in piles) <= it[1])


def _pile(now: Position, pile: int, dealt: int, last: list[tuple[Position, Take]]) -> dict[str, Any]:
    left, most = now.piles[pile], now.most(pile)
    before = last[0][0].piles[pile] if last else left
    return {
        "number": pile + 1,
        "left": left,
        "takes": [{"stones": n, "move": now.spell(Take(pile, n))} for n in range(1, most + 1)],
        # Jewels go from the end of the pile, so choosing one takes it and all that follow.
        "jewels": [
            {
                "is_gone": place >= left,
                "is_leaving": left <= place < before,
                "move": now.spell(Take(pile, left - place)) if 0 < left - place <= most else "",
            }
            for place in range(dealt)
        ],
    }

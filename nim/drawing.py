"""What the board's template draws."""

from typing import Any

from lobby.games import Board

#: With a higher limit, a field to type in replaces the row of numbers.
MOST_BUTTONS = 9


def context(board: Board) -> dict[str, Any]:
    (dealt,), (left,) = board.options.piles, board.view.piles
    most = min(left, board.options.max_take)
    exchange = []
    pile = dealt
    for number, move in enumerate(board.view.moves):
        pile -= int(move)
        seat = number % 2
        exchange.append(
            {"name": board.names[seat], "yours": seat == board.you, "took": int(move), "left": pile}
        )
    return {
        "left": left,
        "most": most,
        # Jewels go from the end of the pile, so choosing one takes it and all that follow.
        "jewels": [
            {"is_gone": place >= left, "take": left - place if 0 < left - place <= most else 0}
            for place in range(dealt)
        ],
        "takes": range(1, most + 1) if board.options.max_take <= MOST_BUTTONS else None,
        "exchange": [
            {**step, "stay": range(step["left"]), "go": range(step["took"])} for step in exchange[-2:]
        ],
    }

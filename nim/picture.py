"""The board as a file to save, and as a sketch."""

import math

from django.template.loader import render_to_string

from lobby.games import Board
from lobby.sketches import Polygon, Sketch

from .board import history

COLOURS = ("#e0344f", "#2f7de1", "#f2a91e", "#1fb574", "#a45be0", "#27bccb")
PITCH, MARGIN, GAP, CAPTION = 52, 24, 14, 36
COLUMNS = 10
TRAY, GONE = "#2c1a3b", "#3f2c50"
JEWEL = ((0.27, 0.14), (0.73, 0.14), (0.92, 0.38), (0.5, 0.9), (0.08, 0.38))


def draw(board: Board) -> str:
    """Return the game as SVG.

    A jewel that was taken is faint, and shows the number of the move that took it.
    """
    taken_by = {
        (take.pile, before.piles[take.pile] - n - 1): len(before.moves) + 1
        for before, take in history(board)
        for n in range(take.stones)
    }
    jewels, top = [], MARGIN + CAPTION
    for pile, dealt in enumerate(board.options.piles):
        for place in range(dealt):
            row, column = divmod(place, COLUMNS)
            at = f"{MARGIN + column * PITCH} {top + row * PITCH}"
            jewels.append({"at": at, "colour": COLOURS[place % 6], "move": taken_by.get((pile, place))})
        top += math.ceil(dealt / COLUMNS) * PITCH + GAP
    size = {"width": 2 * MARGIN + COLUMNS * PITCH, "height": top - GAP + MARGIN}
    return render_to_string("nim/saved.svg", {"names": board.names, "jewels": jewels, **size}).lstrip()


def sketch(board: Board) -> Sketch:
    dealt = board.options.piles
    # The sketch is about square, but each of several piles keeps a single row for as long as it fits.
    columns = math.ceil(math.sqrt(sum(dealt)))
    if len(dealt) > 1:
        columns = max(columns, min(max(dealt), COLUMNS))
    shapes, top = [], 0.5
    for count, left in zip(dealt, board.view.piles, strict=True):
        for place in range(count):
            row, column = divmod(place, columns)
            corners = tuple((0.5 + column + x, top + row + y) for x, y in JEWEL)
            shapes.append(Polygon(corners, COLOURS[place % 6] if place < left else GONE))
        top += math.ceil(count / columns) + 0.5
    return Sketch(columns + 1, top, TRAY, tuple(shapes))

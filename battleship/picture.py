"""Draws both seas of a Battleship game, as an SVG file to save and as a sketch."""

from django.template.loader import render_to_string

from lobby import boards, sketches
from lobby.games import Board
from lobby.notation import Cell
from lobby.sketches import Circle, Sketch

from . import drawing

PIXELS_A_CELL = 40
#: The radius and colour of each result of a shot.
DOTS = {"water": (0.15, "#dff3ff"), "hit": (0.36, "#ff8a2a"), "sunk": (0.26, "#ff8f80")}


def draw(board: Board) -> str:
    size = board.options.size
    seas = [
        {
            "name": board.names[owner],
            "left": 1 + owner * (size + 1),
            "ships": [
                {"is_sunk": ship in drawing.wrecks(board.view, owner), **drawing.shape(ship)}
                for ship in drawing.known_ships(board.view, owner)
            ],
            "marks": [
                {"look": look, "cell": Cell.named(name)}
                for name, look in drawing.cell_marks(board, owner).items()
                if look != "ship"
            ],
        }
        for owner in (0, 1)
    ]
    context = {
        "size": size,
        "seas": seas,
        "legend": boards.legend(size),
        "lines": "".join(f"M{n} 0V{size}M0 {n}H{size}" for n in range(1, size)),
        "width": 2 * size + 3,
        "height": size + 3,
        "scale": PIXELS_A_CELL,
    }
    return render_to_string("battleship/saved.svg", context)


def sketch(board: Board) -> Sketch:
    """Return a sketch of the shots and the sunken ships. It never shows a ship that is afloat."""
    size = board.options.size
    shapes: list[sketches.Shape] = []
    for owner in (0, 1):
        left, top = 0.5 + owner * (size + 0.5), 0.5
        shapes.append(sketches.rectangle(left, top, size, size, "#1b6593"))
        shapes += sketches.grid(left, top, size, "#4d87ab", 0.04)
        for name, look in drawing.cell_marks(board, owner).items():
            x, y = Cell.named(name)
            if look == "sunk":
                shapes.append(sketches.rectangle(left + x, top + y, 1, 1, "#5a1f1c"))
            if look in DOTS:
                shapes.append(Circle((left + x + 0.5, top + y + 0.5), *DOTS[look]))
    return Sketch(2 * size + 1.5, size + 1, "#0d3554", tuple(shapes))

"""Positions drawn as text: X is black, O is white, and any other letter names an empty cell."""

from dataclasses import replace
from itertools import zip_longest

from gomoku.grid import BLACK, WHITE
from gomoku.rules import Options, position_after
from lobby.games import Board
from lobby.notation import Cell
from lobby.rules import Played


def played(moves, **options):
    return position_after(Options(**options), moves.split())


def signs(picture, corner="c3"):
    """Return the cells that hold each sign, with the picture's bottom left at `corner`."""
    origin, found = Cell.named(corner), {}
    for y, row in enumerate(reversed(picture.strip().splitlines())):
        for x, sign in enumerate(row.split()):
            found.setdefault(sign, []).append(str(origin.moved(x, y)))
    return found


def drawn(picture, *, colour=BLACK, corner="c3", **options):
    """Return the position in the picture with `colour` to move, and the cells that hold each sign."""
    found = signs(picture, corner)
    position = Options(**options).start()
    grid = position.grid
    for sign, owner in (("X", BLACK), ("O", WHITE)):
        for name in found.get(sign, []):
            grid = grid.with_stone(grid.point(Cell.named(name)), owner)
    return replace(position, grid=grid, placed=colour), found


def game(picture, *, colour=BLACK, corner="c3", **options):
    """Reach the picture's position by moves. The side with too few stones gets lone ones on the far edges."""
    found, size = signs(picture, corner), Options(**options).size
    black, white = found.get("X", [])[:], found.get("O", [])[:]
    spare = [str(Cell(size - 1, y)) for y in range(size - 1, -1, -4)]
    spare += [str(Cell(x, size - 1)) for x in range(0, size - 4, 4)]
    while len(black) != len(white) + colour:
        (black if len(black) < len(white) + colour else white).append(spare.pop(0))
    moves = [move for pair in zip_longest(black, white) for move in pair if move]
    return position_after(Options(**options), moves), found


def play(position, move):
    return position.apply(position.to_act()[0], position.read(move))


def view(position):
    return position.view(None, over=False)


def record(moves, **options):
    """Return the moves, each with the seat that made it."""
    position, found = Options(**options).start(), []
    for move in moves.split():
        found.append(Played(position.to_act()[0], move))
        position = play(position, move)
    return found


def board_of(moves, *, you=None, step=None, review=(), **options):
    """Return the `Board` that a page is drawn from: the game as it stands, or with `step` its replay."""
    position = position_after(Options(**options), moves.split()[:step])
    over = step is not None or position.outcome() is not None
    to_act, names = () if over else position.to_act(), ["Ada", "Bo"]
    whole = record(moves, **options)
    return Board(position.options, view(position), you, names, to_act, over, whole, step, review)

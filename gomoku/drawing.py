"""What the board's template draws."""

from typing import Any

from django.utils.translation import gettext as _

from lobby.games import Board
from lobby.notation import Cell
from lobby.pages import grids

from .goban import COLOURS


def context(board: Board) -> dict[str, Any]:
    size, view = board.options.size, board.view
    words = {"black": _("black"), "white": _("white")}
    marks = {}
    for number, move in enumerate(view.moves):
        colour = COLOURS[number % 2]
        is_last, wins = number == len(view.moves) - 1, move in view.line
        notes = [words[colour], *([_("last move")] * is_last), *([_("winning line")] * wins)]
        marks[move] = grids.Mark(
            " ".join([colour, *(["last"] * is_last), *(["wins"] * wins)]), ", ".join(notes)
        )
    return {
        "cells": grids.cells(size, marks, bottom_up=True),
        "legend": grids.legend(size, bottom_up=True),
        "size": size,
        "lines": "".join(f"M.5 {n}.5H{size - 1}.5M{n}.5 .5V{size - 1}.5" for n in range(size)),
        "stars": "".join(f"M{x}.5 {y}.5h0" for x, y in _stars(size)),
        "colour": COLOURS[board.you] if board.you is not None else "",
    }


def _stars(size: int) -> list[Cell]:
    """The dots by which the eye finds its place."""
    centre = [Cell(size // 2, size // 2)] if size % 2 and size > 3 else []
    near = 3 if size >= 13 else 2
    corners = [Cell(x, y) for x in (near, size - 1 - near) for y in (near, size - 1 - near)]
    return centre + (corners if size >= 9 else [])

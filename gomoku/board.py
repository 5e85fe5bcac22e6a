"""Builds the context of the Gomoku board's template, and the changes that a move makes to it."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _

from lobby import boards
from lobby.games import Board
from lobby.notation import Cell

from . import opening_board, review, wording
from .grid import COLOURS
from .openings import RENJU_OPENINGS
from .renju import Foul
from .rules import FOULS, action_of, next_colour, stone_colours, stones_in


class Stone(NamedTuple):
    """A stone in an SVG whose unit is one cell. Its numbers are text, so that no locale writes 7.5 as 7,5."""

    x: str
    y: str
    colour: str
    number: str
    wins: bool


def board_context(board: Board) -> dict[str, Any]:
    options, view = board.options, board.view
    is_replay = board.step is not None
    actions = view.actions if board.your_turn else []
    marks, labels = _marks(board), mark_labels(board)
    context: dict[str, Any] = {
        **grid_context(options.size),
        "colour": _colour_to_place(board),
        "first_seat": view.colours[0] if view.colours else "undecided",
        **opening_board.context(board, marks, labels),
        "actions": actions,
        "may_place": "stone" in actions or "pick" in actions,
        "has_pass": options.rule == "renju" and board.you is not None and not is_replay,
        "has_note": options.rule == "renju" or (options.opening == "swap2" and not is_replay),
        "foul_note": foul_note(_fouls(board)),
    }
    if is_replay:
        variation = review.variation(board)
        # A missed win starts instead of the last stone, and may need its cell.
        covered = set(variation.cells)
        marks = {name: mark for name, mark in marks.items() if name not in covered}
        # The missed win takes over the last stone's number.
        replaced = view.moves[-1:] if variation.replaces_last else []
        first_number = len(view.moves) - len(replaced) + 1
        context |= {
            "numbered": numbered_stones(board, {*covered, *replaced}),
            "variation": variation_stones(options.size, variation.moves, variation.colour, first_number),
            "replaces_last": variation.replaces_last,
            "better": (cell := review.better_cell(board)) and stone_at(options.size, cell, 0, 0),
        }
    cells = boards.cells(options.size, marks, labels, bottom_up=True, playable=not is_replay)
    return {**context, "cells": cells}


def board_changes(before: Board, after: Board) -> boards.Changes | None:
    if before.view.colours is None or _is_renju_opening(before):
        # An opening changes the colours or the buttons too.
        return None
    changes, marks = boards.Changes(), dict[str, str | None]()
    if (old := _fouls(before)) != (new := _fouls(after)):
        marks |= dict.fromkeys(old) | foul_marks(new)
        changes.fill(".goban-fouls", foul_note(new))
    if len(after.view.moves) > len(before.view.moves) and after.view.moves[-1] != "pass":
        mover, last = before.to_act[0], after.view.moves[-1]
        colour, other = after.view.colours[mover], after.view.colours[1 - mover]
        for name in stones_in(before.view.moves[-2:])[-1:]:
            marks[name] = colour if before.view.moves[-1] == "pass" else other
        marks |= dict.fromkeys(after.view.line, f"{colour} wins")
        marks[last] = f"{colour} last wins" if after.view.line else f"{colour} last"
    changes.mark(".grid", marks)
    if before.your_turn != after.your_turn:
        changes.set(".grid", "data-playing", after.your_turn)
    if after.options.rule == "renju":
        if _may_pass(before) != _may_pass(after):
            changes.set(".goban-pass", "open", False)
            changes.set(".goban-pass", "hidden", not _may_pass(after))
        if len(before.view.moves) == 2:
            changes.fill(".opening-name", opening_board.title(after))
    return changes


def _is_renju_opening(board: Board) -> bool:
    return board.options.opening in RENJU_OPENINGS and "pass" not in board.view.actions


def _may_pass(board: Board) -> bool:
    return board.your_turn and "pass" in board.view.actions


def _colour_to_place(board: Board) -> str:
    if board.you is None:
        return ""
    # In an opening, a player may place stones of either colour.
    is_opening = board.view.colours is None or board.view.square or board.view.offered
    return COLOURS[next_colour(board.view.moves)] if is_opening else board.view.colours[board.you]


def _marks(board: Board) -> dict[str, str]:
    marks = {name: COLOURS[colour] for name, colour in stone_colours(board.view.moves).items()}
    for name in list(marks)[-1:]:
        marks[name] += " last"
    for name in board.view.line:
        marks[name] += " wins"
    return marks | foul_marks(_fouls(board))


def mark_labels(board: Board) -> dict[str, str]:
    labels = {colour: wording.colour(colour) for colour in COLOURS}
    if board.options.rule == "renju":
        labels |= {why: _("forbidden to black: %(why)s") % {"why": wording.foul(why)} for why in FOULS}
    return {**labels, "last": _("last move"), "wins": _("winning line")}


def _fouls(board: Board) -> dict[str, Foul]:
    return {} if board.over and board.step is None else board.view.fouls


def foul_marks(fouls: dict[str, Foul]) -> dict[str, str]:
    return {name: f"forbidden {why}" for name, why in fouls.items()}


def foul_note(fouls: dict[str, Foul]) -> str:
    if not fouls:
        return ""
    points = format_html_join(" ", "<span>{} ({})</span>", ((at, wording.foul(fouls[at])) for at in fouls))
    return format_html(
        '<strong><span aria-hidden="true">×</span> {}</strong> {}', _("Forbidden to black:"), points
    )


def numbered_stones(board: Board, covered: set[str]) -> list[Stone]:
    """Return the stones that are not `covered`, each with its move's number. Swaps and passes count too."""
    numbers = {name: number for number, name in enumerate(board.view.moves, 1)}
    return [
        stone_at(board.options.size, name, colour, numbers[name], wins=name in board.view.line)
        for name, colour in stone_colours(board.view.moves).items()
        if name not in covered
    ]


def variation_stones(size: int, moves: Sequence[str], colour: int, first_number: int) -> list[Stone]:
    """Return a line's stones up to its first pass. Their numbers go on from the game's, so none repeats."""
    numbered = enumerate(takewhile(lambda move: move != "pass", moves), first_number)
    stones = [(name, number) for number, name in numbered if action_of(name) == "stone"]
    return [stone_at(size, name, colour + index, number) for index, (name, number) in enumerate(stones)]


def stone_at(size: int, name: str, colour: int, number: int, *, wins: bool = False) -> Stone:
    cell = Cell.named(name)
    return Stone(f"{cell.x}.5", f"{size - 1 - cell.y}.5", COLOURS[colour % 2], str(number), wins)


@cache
def grid_context(size: int) -> dict[str, str]:
    return {
        "legend": boards.legend(size, bottom_up=True),
        "size": str(size),
        "lines": "".join(f"M.5 {n}.5H{size - 1}.5M{n}.5 .5V{size - 1}.5" for n in range(size)),
        "stars": "".join(f"M{x}.5 {y}.5h0" for x, y in _stars(size)),
    }


def _stars(size: int) -> list[Cell]:
    """Return the star points: the dots that mark the centre and the corners of the grid."""
    centre = [Cell(size // 2, size // 2)] if size % 2 and size > 3 else []
    near = 3 if size >= 13 else 2
    corners = [Cell(x, y) for x in (near, size - 1 - near) for y in (near, size - 1 - near)]
    return centre + (corners if size >= 9 else [])

"""What the board's template draws."""

from collections import Counter
from functools import cache
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from lobby.games import Board
from lobby.notation import Cell
from lobby.pages import grids

from . import words
from .rules import Shot, View
from .ships import Fleet, Ship, read_fleet


def context(board: Board) -> dict[str, Any]:
    size, view, you = board.options.size, board.view, board.you
    common = {"size": size, "legend": grids.legend(size), "seals": _seals(board)}
    if you is not None and not view.placed[you] and not board.over:
        return {**common, "dock": _by_length(board, ()), "cells": grids.cells(size, {})}
    return {**common, "seas": [_sea(board, owner) for owner in ((0, 1) if you is None else (1 - you, you))]}


@cache
def hull(length: int) -> dict[str, str]:
    """The paths of a ship that lies across, from the origin, in cells."""
    outline = f"M.3 .2H{length - 0.55:.2f}q.32 .04 .47 .3q-.15 .26-.47 .3H.3q-.18 0-.18-.3t.18-.3z"
    cabins = "".join(f"M{n}.32 .39h.28v.22h-.28z" for n in range(length))
    return {"outline": outline, "cabins": cabins}


def wrecks(view: View, owner: int) -> Fleet:
    return read_fleet(" ".join(view.sunk[owner])) or ()


def ships(view: View, owner: int, latest: list[Shot]) -> list[dict[str, Any]]:
    """Those that the viewer knows of."""
    sunk, hit = wrecks(view, owner), {Cell.named(shot.at) for shot in view.shots[1 - owner]}
    fatal = {Cell.named(shot.at) for shot in latest if shot.result == "sunk"}
    return [
        {
            "id": f"ship-{owner}-{ship}",
            "transform": _transform(ship),
            "is_sunk": ship in sunk,
            "is_sinking": not fatal.isdisjoint(ship.cells),
            "name": words.ship_name(ship.length),
            "at": str(ship),
            "hits": len(ship.cells & hit),
            **hull(ship.length),
        }
        for ship in read_fleet(view.fleets[owner] or "") or sunk
    ]


def looks(board: Board, owner: int) -> dict[str, str]:
    """What is known of the cells of a sea, by their names."""
    view, sunk = board.view, wrecks(board.view, owner)
    known = {str(cell): "ship" for ship in read_fleet(view.fleets[owner] or "") or () for cell in ship.cells}
    if not board.options.touching:
        around = {cell for ship in sunk for cell in ship.berth if cell.is_on(board.options.size)}
        known |= {str(cell): "clear" for cell in around}
    known |= {shot.at: shot.result for shot in view.shots[1 - owner]}
    return known | {str(cell): "sunk" for ship in sunk for cell in ship.cells}


def _sea(board: Board, owner: int) -> dict[str, Any]:
    options, view, shooter = board.options, board.view, 1 - owner
    shots = view.shots[shooter]
    latest = shots[len(shots) - view.latest[shooter] :]
    last_move = words.last_move(board, shooter)
    is_target = board.you == shooter
    is_playing = is_target and board.your_turn
    # A finished game keeps its buttons, so that the keyboard's focus is not lost with the last shot.
    has_buttons = is_target and board.step is None
    return {
        "owner": owner,
        "name": board.names[owner],
        "is_yours": board.you == owner,
        "is_target": is_target,
        "is_playing": is_playing,
        "has_buttons": has_buttons,
        "salvo": view.shots_due if is_playing and view.shots_due > 1 else 0,
        "cells": grids.cells(options.size, _marks(board, owner, latest, has_buttons), playable=has_buttons),
        "ships": ships(view, owner, last_move),
        "last": _last(last_move) if last_move else None,
        "hits": words.hits(shots),
        "shots_left": options.shots and options.shots - len(shots),
        "afloat": _by_length(board, wrecks(view, owner)),
    }


def _marks(board: Board, owner: int, latest: list[Shot], has_buttons: bool) -> dict[str, grids.Mark]:
    labels = {
        "ship": pgettext("a cell", "ship"),
        "water": pgettext("a cell", "water"),
        "hit": pgettext("a cell", "hit"),
        "sunk": pgettext("a cell", "sunk"),
        "clear": pgettext("a cell", "water"),
    }
    # A button has its cell's name for a label already, and must stay unmarked to be played.
    blank = grids.Mark("", pgettext("a cell", "not shot"))
    marks = {} if has_buttons else dict.fromkeys(_names(board.options.size), blank)
    marks |= {name: grids.Mark(look, labels[look]) for name, look in looks(board, owner).items()}
    for shot in latest:
        look, label = marks[shot.at]
        marks[shot.at] = grids.Mark(f"{look} last", f"{label}, {_('last shot')}")
    return marks


def _last(shots: list[Shot]) -> dict[str, str]:
    if len(shots) > 1:
        result = "hit" if words.hits(shots) else "water"
        return {"result": result, "words": words.hit_count(shots)}
    return {"at": shots[0].at, "result": shots[0].result, "words": words.answer(shots[0])}


def _by_length(board: Board, sunk: Fleet) -> list[dict[str, Any]]:
    afloat = Counter(board.options.fleet) - Counter(ship.length for ship in sunk)
    return [
        {"label": words.ship_label(length), "length": length, "count": afloat[length], **hull(length)}
        for length in sorted(set(board.options.fleet), reverse=True)
    ]


def _seals(board: Board) -> list[dict[str, Any]]:
    """The commitments, and what opens them once the game is over."""
    view: View = board.view
    if board.imported or board.step is not None:
        return []
    return [
        {
            "seat": seat,
            "name": board.names[seat],
            "commitment": commitment,
            "opening": f"{view.salts[seat]}:{view.fleets[seat]}" if view.salts[seat] else "",
        }
        for seat, commitment in enumerate(view.commitments)
        if commitment
    ]


def _transform(ship: Ship) -> str:
    return f"translate({ship.bow.x} {ship.bow.y}){'' if ship.is_across else ' rotate(90 .5 .5)'}"


@cache
def _names(size: int) -> list[str]:
    return [str(cell) for cell in Cell.grid(size)]

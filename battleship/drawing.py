"""What the board's template draws."""

from collections import Counter
from functools import cache
from typing import Any

from django.utils.translation import gettext as _

from lobby.games import Board
from lobby.pages import grids

from . import words
from .ships import Ship, read_fleet


def context(board: Board) -> dict[str, Any]:
    size, view, you = board.options.size, board.view, board.you
    common = {"size": size, "legend": grids.legend(size)}
    if you is not None and not view.placed[you] and not board.over:
        lengths = sorted(board.options.fleet, reverse=True)
        dock = [{"length": length, "name": words.ship_name(length), **hull(length)} for length in lengths]
        return {**common, "dock": dock, "cells": grids.cells(size, {})}
    return {**common, "seas": [_sea(board, owner) for owner in ((0, 1) if you is None else (1 - you, you))]}


@cache
def hull(length: int) -> dict[str, str]:
    """The paths of a ship that lies across, from the origin, in cells."""
    outline = f"M.3 .2H{length - 0.55:.2f}q.32 .04 .47 .3q-.15 .26-.47 .3H.3q-.18 0-.18-.3t.18-.3z"
    cabins = "".join(f"M{n}.32 .39h.28v.22h-.28z" for n in range(length))
    return {"outline": outline, "cabins": cabins}


def _sea(board: Board, owner: int) -> dict[str, Any]:
    options, view = board.options, board.view
    shots = view.shots[1 - owner]
    sunk = read_fleet(" ".join(view.sunk[owner])) or ()
    shown = read_fleet(view.fleets[owner] or "") or sunk
    labels = {"ship": _("ship"), "water": _("water"), "hit": _("hit"), "sunk": _("sunk"), "clear": _("water")}

    looks = {str(cell): "ship" for ship in shown for cell in ship.cells}
    if not options.touching:
        looks |= {str(cell): "clear" for ship in sunk for cell in ship.berth}
    looks |= {shot.at: shot.result for shot in shots}
    looks |= {str(cell): "sunk" for ship in sunk for cell in ship.cells}
    marks = {name: grids.Mark(look, labels[look]) for name, look in looks.items()}
    if shots:
        last = marks[shots[-1].at]
        marks[shots[-1].at] = grids.Mark(f"{last.look} last", f"{last.label}, {_('last shot')}")

    is_target = board.you == 1 - owner
    afloat = Counter(options.fleet) - Counter(ship.length for ship in sunk)
    return {
        "name": board.names[owner],
        "is_yours": board.you == owner,
        "is_target": is_target,
        "is_playing": is_target and board.your_turn,
        "cells": grids.cells(options.size, marks, playable=is_target),
        "ships": [_ship(ship, is_sunk=ship in sunk) for ship in shown],
        "last": {"at": shots[-1].at, "result": shots[-1].result, "words": words.answer(shots[-1])}
        if shots
        else None,
        "hits": words.hits(view, 1 - owner),
        "shots_left": options.shots and options.shots - len(shots),
        "afloat": [
            {"name": words.ship_name(length), "length": length, "count": afloat[length], **hull(length)}
            for length in sorted(set(options.fleet), reverse=True)
        ],
    }


def _ship(ship: Ship, *, is_sunk: bool) -> dict[str, Any]:
    turn = "" if ship.is_across else " rotate(90 .5 .5)"
    return {
        "transform": f"translate({ship.bow.x} {ship.bow.y}){turn}",
        "is_sunk": is_sunk,
        **hull(ship.length),
    }

"""The shapes of ships, and what one viewer knows of a sea, for the board and for its picture."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from django.utils.translation import get_language

from lobby.games import Board

from . import wording
from .rules import View
from .ships import Fleet, Ship, read_fleet


class ShipClass(NamedTuple):
    """The ships of one length."""

    label: str
    length: int
    afloat: int
    outline: str
    cabins: str


@cache
def hull(length: int) -> dict[str, str]:
    """Return the SVG paths of a horizontal ship that starts at the origin. The unit is one cell."""
    outline = f"M.3 .2H{length - 0.55:.2f}q.32 .04 .47 .3q-.15 .26-.47 .3H.3q-.18 0-.18-.3t.18-.3z"
    cabins = "".join(f"M{n}.32 .39h.28v.22h-.28z" for n in range(length))
    return {"outline": outline, "cabins": cabins}


def shape(ship: Ship) -> dict[str, str]:
    transform = f"translate({ship.bow.x} {ship.bow.y}){'' if ship.is_across else ' rotate(90 .5 .5)'}"
    return {"transform": transform, **hull(ship.length)}


def wrecks(view: View, owner: int) -> Fleet:
    return read_fleet(" ".join(view.sunk[owner])) or ()


def known_ships(view: View, owner: int) -> Fleet:
    return read_fleet(view.fleets[owner] or "") or wrecks(view, owner)


def cell_marks(board: Board, owner: int) -> dict[str, str]:
    """Return the mark of each cell of `owner`'s sea that the viewer knows about, by the cell's name."""
    view, sunk = board.view, wrecks(board.view, owner)
    known = dict.fromkeys(_cells(known_ships(view, owner)), "ship")
    if not board.options.touching:
        known |= dict.fromkeys(
            (name for ship in sunk for name in _margin_cells(ship, board.options.size)), "clear"
        )
    known |= {shot.at: shot.result for shot in view.shots[1 - owner]}
    return known | dict.fromkeys(_cells(sunk), "sunk")


def classes(board: Board, sunk: Fleet) -> tuple[ShipClass, ...]:
    return _classes(get_language(), tuple(board.options.fleet), tuple(len(cells_of(ship)) for ship in sunk))


@cache
def cells_of(ship: Ship) -> tuple[str, ...]:
    return tuple(map(str, ship.cells))


def _cells(ships: Fleet) -> Iterable[str]:
    return chain.from_iterable(map(cells_of, ships))


@lru_cache(maxsize=2048)
def _margin_cells(ship: Ship, size: int) -> tuple[str, ...]:
    return tuple(str(cell) for cell in ship.with_margin if cell.is_on(size))


@lru_cache(maxsize=1024)
def _classes(language: str, fleet: tuple[int, ...], sunk: tuple[int, ...]) -> tuple[ShipClass, ...]:
    afloat = Counter(fleet) - Counter(sunk)
    return tuple(
        ShipClass(wording.ship_label(length), length, afloat[length], **hull(length))
        for length in sorted(set(fleet), reverse=True)
    )

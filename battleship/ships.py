"""Ships and fleets: their notation, and the room that they take. Row 1 is the top row."""

import re
from collections.abc import Container, Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from lobby.notation import Cell

_DASH = re.compile(r"\s*-\s*")


class Ship(NamedTuple):
    """A ship, from its top or left end (`bow`) to the other. A typed one may be diagonal or off the grid."""

    bow: Cell
    stern: Cell

    @classmethod
    def at(cls, bow: Cell, length: int, *, across: bool) -> "Ship":
        return cls(bow, bow.moved(length - 1, 0) if across else bow.moved(0, length - 1))

    @classmethod
    def read(cls, text: str) -> "Ship | None":
        ends = [Cell.read(name) for name in text.split("-")]
        cells = [cell for cell in ends if cell is not None]
        return cls(min(cells), max(cells)) if len(cells) == len(ends) <= 2 else None

    @property
    def length(self) -> int:
        return max(abs(self.stern.x - self.bow.x), abs(self.stern.y - self.bow.y)) + 1

    @property
    def is_across(self) -> bool:
        return self.bow.y == self.stern.y

    @property
    def is_straight(self) -> bool:
        return self.is_across or self.bow.x == self.stern.x

    def is_on(self, size: int) -> bool:
        return self.bow.is_on(size) and self.stern.is_on(size)

    @property
    def cells(self) -> frozenset[Cell]:
        return _block(self.bow, self.stern)

    @property
    def with_margin(self) -> frozenset[Cell]:
        """The ship's cells and all cells that touch them, including those off the grid."""
        return _block(self.bow.moved(-1, -1), self.stern.moved(1, 1))

    def room(self, *, touching: bool) -> frozenset[Cell]:
        """Return the cells on which no other ship may lie."""
        return self.cells if touching else self.with_margin

    def __str__(self) -> str:
        return str(self.bow) if self.bow == self.stern else f"{self.bow}-{self.stern}"


Fleet = tuple[Ship, ...]


@lru_cache(maxsize=2048)
def read_ships(text: str) -> tuple[Ship, ...] | None:
    """Return the ships that normalised text names, in its order, or None if some word is not a ship."""
    found = [Ship.read(word) for word in _DASH.sub("-", text).replace(",", " ").split()]
    ships = tuple(ship for ship in found if ship is not None)
    return ships if ships and len(ships) == len(found) else None


@lru_cache(maxsize=4096)
def read_fleet(text: str) -> Fleet | None:
    ships = read_ships(text)
    return in_order(ships) if ships else None


def in_order(ships: Iterable[Ship]) -> Fleet:
    return tuple(sorted(ships, key=lambda ship: (-ship.length, ship)))


def spell(ships: Iterable[Ship]) -> str:
    return " ".join(map(str, in_order(ships)))


@lru_cache(maxsize=2048)
def ship_by_cell(fleet: Fleet) -> Mapping[Cell, Ship]:
    return {cell: ship for ship in fleet for cell in ship.cells}


def open_cells(size: int, shot: Container[Cell], sunk: Fleet, *, touching: bool) -> list[Cell]:
    """Return the cells that may still be fired at."""
    settled = {cell for ship in sunk for cell in ship.room(touching=touching)}
    return [cell for cell in _grid(size) if cell not in shot and cell not in settled]


@cache
def _grid(size: int) -> list[Cell]:
    return Cell.grid(size)


@cache
def places(size: int, length: int) -> tuple[Ship, ...]:
    """Return every way in which a ship of this length can lie on an empty grid."""
    ships = {Ship.at(bow, length, across=across) for bow in Cell.grid(size) for across in (True, False)}
    return tuple(sorted(ship for ship in ships if ship.is_on(size)))


@cache
def _block(first: Cell, last: Cell) -> frozenset[Cell]:
    return frozenset(Cell(x, y) for x in range(first.x, last.x + 1) for y in range(first.y, last.y + 1))

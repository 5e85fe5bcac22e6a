"""Moves as people type them, and the names of cells."""

import re
from typing import NamedTuple

# Full-width ASCII, the ideographic space and comma, and what a Japanese keyboard or phone makes of a hyphen.
_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans("\u3000ー−–、､", " ---,,")
_CELL = re.compile(r"([a-z])([0-9]{1,200})")


def plain(text: str) -> str:
    """Return typed text in lower-case half-width characters, without the spaces around it."""
    return text.translate(_PLAIN).strip().lower()


class Cell(NamedTuple):
    """A cell of a grid, as its column and row counted from 0. `str(Cell(7, 7))` is `h8`."""

    x: int
    y: int

    @classmethod
    def read(cls, name: str) -> "Cell | None":
        """Return the cell with this name, even if it is off the board, or None if it is no cell's name."""
        match = _CELL.fullmatch(name)
        return cls(ord(match[1]) - ord("a"), int(match[2]) - 1) if match else None

    @classmethod
    def named(cls, name: str) -> "Cell":
        """Return the cell with this name, which must be well formed."""
        return cls(ord(name[0]) - ord("a"), int(name[1:]) - 1)

    @classmethod
    def grid(cls, size: int) -> list["Cell"]:
        return [cls(x, y) for y in range(size) for x in range(size)]

    @property
    def column(self) -> str:
        return chr(ord("a") + self.x)

    def is_on(self, size: int) -> bool:
        return 0 <= self.x < size and 0 <= self.y < size

    def moved(self, dx: int, dy: int) -> "Cell":
        return Cell(self.x + dx, self.y + dy)

    def __str__(self) -> str:
        return f"{self.column}{self.y + 1}"

"""The puzzles that ship with the package, one on each line of `puzzles.tsv`."""

import hashlib
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from lobby.notation import Cell

PATH = Path(__file__).with_name("puzzles.tsv")
SIZE = 15


class Entry(NamedTuple):
    id: str
    rule: str
    wins_in: int
    theme: str
    rating: int
    moves: tuple[str, ...]

    @classmethod
    def parse(cls, line: str) -> Self:
        key, rule, wins_in, theme, rating, moves = line.split("\t")
        return cls(key, rule, int(wins_in), theme, int(rating), tuple(map(sys.intern, moves.split())))

    def __str__(self) -> str:
        return "\t".join([*map(str, self[:-1]), " ".join(self.moves)])


def read(path: Path = PATH) -> list[Entry]:
    return [Entry.parse(line) for line in path.read_text(encoding="ascii").splitlines()]


def position_id(moves: Sequence[str]) -> str:
    """Return an id that is the same for positions that are reflections, rotations or shifts of each other."""
    cells, images = [Cell.named(move) for move in moves], []
    for points in ([(x, y) for x, y in cells], [(y, x) for x, y in cells]):
        for across, up in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            left, bottom = min(x * across for x, _ in points), min(y * up for _, y in points)
            stones = [(x * across - left, y * up - bottom, at % 2) for at, (x, y) in enumerate(points)]
            images.append(sorted(stones))
    return hashlib.sha256(repr(min(images)).encode()).hexdigest()[:8]

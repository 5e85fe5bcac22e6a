"""Whole games, worked out beforehand so that the client spends no time choosing moves."""

from dataclasses import dataclass
from random import Random
from typing import Any

from battleship import rules as battleship
from battleship.placing import at_random
from battleship.ships import spell
from gomoku import rules as gomoku
from lobby.notation import Cell
from lobby.rules import Played, Position
from nim import rules as nim
from tests.support.matches import CELLS

KINDS = ("gomoku", "battleship", "nim")


@dataclass(frozen=True)
class Script:
    kind: str
    options: dict[str, Any]
    moves: list[Played]


def random_game(kind: str, rng: Random) -> Script:
    """Return a whole game of random legal moves: about 110 in Gomoku, 195 in Battleship and 8 in Nim."""
    if kind == "nim":
        options: dict[str, Any] = {"piles": [20], "max_take": 4}
        return Script(
            kind, options, _played(nim.Options(**options).start(), lambda at, _seat: _take(at, rng))
        )
    if kind == "gomoku":
        free = _shuffled(15, rng)
        return Script(kind, {}, _played(gomoku.Options().start(), lambda _at, _seat: free.pop()))
    standard = battleship.Options()
    own = [[*_shuffled(10, rng), spell(at_random(10, standard.fleet, True, rng))] for _seat in (0, 1)]
    return Script(kind, {}, _played(standard.start(), lambda _at, seat: own[seat].pop()))


def long_game(size: int = 20) -> Script:
    cells = [[move for move in own if Cell.named(move).is_on(size)] for own in CELLS]
    moves = [Played(seat, move) for pair in zip(*cells, strict=False) for seat, move in enumerate(pair)]
    return Script("gomoku", {"size": size}, moves)


def short_game() -> Script:
    return Script("nim", {"piles": [3], "max_take": 1}, [Played(0, "1"), Played(1, "1")])


def _played(position: Position, choose: Any) -> list[Played]:
    moves: list[Played] = []
    while not position.outcome():
        seat = position.to_act()[0]
        moves.append(Played(seat, position.read(choose(position, seat))))
        position = position.apply(*moves[-1])
    return moves


def _take(position: nim.Position, rng: Random) -> str:
    return str(rng.randint(1, position.most(0)))


def _shuffled(size: int, rng: Random) -> list[str]:
    return rng.sample([str(cell) for cell in Cell.grid(size)], size * size)

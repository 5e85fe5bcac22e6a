"""The rules of Battleship. Each seat's first move is its whole fleet, and every later one is a shot."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from lobby import rules
from lobby.notation import Cell, plain
from lobby.rules import Outcome, Refusal, gettext_noop

from .placing import pack
from .ships import Fleet, Ship, read_fleet, spell

Result = Literal["water", "hit", "sunk"]


class Options(rules.Options):
    size: int = Field(10, ge=6, le=15, description="Cells along each side of a grid.")
    fleet: list[Annotated[int, Field(ge=1, le=6)]] = Field(
        [4, 4, 3, 3, 3, 1, 1, 1, 1, 1], min_length=1, max_length=12, description="The length of each ship."
    )
    touching: bool = Field(True, description="Whether ships may touch.")
    shots: Annotated[int, Field(ge=1)] | None = Field(
        None, description="Ends the game after so many shots each. At most the number of cells."
    )
    volley: Literal["single"] = Field("single", description="One shot a turn.")

    @model_validator(mode="after")
    def _fits_the_grid(self) -> Self:
        if self.shots and self.shots > self.size**2:
            message = gettext_noop("There cannot be more shots than the %(cells)s cells of the grid.")
            raise Refusal("bad_option", message, cells=self.size**2)
        if pack(self.size, tuple(sorted(self.fleet, reverse=True)), self.touching) is None:
            message = gettext_noop("That fleet does not fit. Choose a larger grid, or fewer ships.")
            raise Refusal("bad_option", message)
        return self

    def start(self) -> "Position":
        return Position(self, (Side(), Side()))


@dataclass(frozen=True)
class Shot:
    at: str
    result: Result


@dataclass(frozen=True)
class View:
    """Each list is by seat: the shots that it fired, and its own ships that have sunk."""

    placed: list[bool]
    fleets: list[str | None]
    shots: list[list[Shot]]
    sunk: list[list[str]]
    commitments: list[str | None]
    salts: list[str | None]
    last_turn: bool


@dataclass(frozen=True)
class Side:
    """One seat's sea: its fleet, and what has been fired at it."""

    fleet: Fleet = ()
    salt: str = ""
    shots: Mapping[Cell, Result] = field(default_factory=dict)
    sunk: Fleet = ()

    @property
    def is_lost(self) -> bool:
        return bool(self.fleet) and len(self.sunk) == len(self.fleet)

    @property
    def hits(self) -> int:
        return sum(result != "water" for result in self.shots.values())

    @property
    def commitment(self) -> str | None:
        # Without a salt, a hash of so few possible fleets would give the fleet away.
        return hashlib.sha256(f"{self.salt}:{spell(self.fleet)}".encode()).hexdigest() if self.salt else None

    def shot_at(self, cell: Cell) -> Self:
        ship = next((ship for ship in self.fleet if cell in ship.cells), None)
        if ship is None:
            return replace(self, shots={**self.shots, cell: "water"})
        if all(part == cell or part in self.shots for part in ship.cells):
            return replace(self, shots={**self.shots, cell: "sunk"}, sunk=(*self.sunk, ship))
        return replace(self, shots={**self.shots, cell: "hit"})


@dataclass(frozen=True)
class Position(rules.Position):
    options: Options
    sides: tuple[Side, Side]

    def read(self, text: str) -> str:
        # A shot is spelled like a fleet of one launch, so one reading serves for both.
        ships = read_fleet(plain(text))
        if ships is None:
            raise _unreadable(self.in_setup())
        return spell(ships)

    def in_setup(self) -> bool:
        return not all(side.fleet for side in self.sides)

    def to_act(self) -> tuple[int, ...]:
        if self.in_setup():
            return tuple(seat for seat, side in enumerate(self.sides) if not side.fleet)
        return (len(self.sides[1].shots) - len(self.sides[0].shots),)

    def apply(self, seat: int, move: str) -> Self:
        ships = read_fleet(move) or ()
        if self.in_setup():
            _check_fleet(ships, self.options)
            return self._with(seat, Side(ships))
        if len(ships) > 1 or ships[0].length > 1:
            if sorted(ship.length for ship in ships) == sorted(self.options.fleet):
                raise Refusal("bad_fleet", gettext_noop("Your fleet is placed, and it cannot move now."))
            raise _unreadable(placing=False)
        target, cell = self.sides[1 - seat], ships[0].bow
        if not cell.is_on(self.options.size):
            raise Refusal("off_board", gettext_noop("That cell is not on the grid."))
        if cell in target.shots:
            raise Refusal("already_shot", gettext_noop("You have already fired at %(cell)s."), cell=move)
        if not self.options.touching and any(cell in ship.berth for ship in target.sunk):
            message = gettext_noop("%(cell)s is next to a sunken ship, so it can only be water.")
            raise Refusal("already_shot", message, cell=move)
        return self._with(1 - seat, target.shot_at(cell))

    def outcome(self) -> Outcome | None:
        # A round is always completed, so that moving first is no advantage.
        if self.in_setup() or self.to_act() == (1,):
            return None
        first, second = self.sides
        if first.is_lost and second.is_lost:
            return Outcome(None, "both_sunk")
        if first.is_lost or second.is_lost:
            return Outcome(int(first.is_lost), "fleet_sunk")
        if len(first.shots) == self.options.shots:
            return Outcome(None if first.hits == second.hits else int(first.hits > second.hits), "hits")
        return None

    def is_safe(self, seat: int) -> bool:
        return self.sides[1 - seat].is_lost

    def salted(self, seat: int, salt: str) -> Self:
        """This position with the salt of a seat's commitment, which is drawn when its fleet is stored."""
        return self._with(seat, replace(self.sides[seat], salt=salt))

    def view(self, viewer: int | None, *, over: bool) -> View:
        known = [side if over or seat == viewer else None for seat, side in enumerate(self.sides)]
        return View(
            placed=[bool(side.fleet) for side in self.sides],
            fleets=[spell(side.fleet) or None if side else None for side in known],
            shots=[[Shot(str(at), result) for at, result in side.shots.items()] for side in self.sides[::-1]],
            sunk=[[str(ship) for ship in side.sunk] for side in self.sides],
            commitments=[side.commitment for side in self.sides],
            salts=[side.salt or None if side and over else None for side in known],
            last_turn=not over and self.sides[1].is_lost and self.outcome() is None,
        )

    def _with(self, seat: int, side: Side) -> Self:
        return replace(self, sides=(self.sides[0], side) if seat else (side, self.sides[1]))


def _check_fleet(ships: Fleet, options: Options) -> None:
    def refuse(message: str, **params: object) -> Refusal:
        return Refusal("bad_fleet", message, **params)

    for ship in ships:
        if not ship.is_on(options.size):
            raise refuse(gettext_noop("The ship at %(ship)s is off the grid."), ship=ship)
        if not ship.is_straight:
            raise refuse(gettext_noop("The ship at %(ship)s must lie along a row or a column."), ship=ship)
    if sorted(ship.length for ship in ships) != sorted(options.fleet):
        lengths = ", ".join(map(str, sorted(options.fleet, reverse=True)))
        raise refuse(gettext_noop("The fleet must be ships of these lengths: %(lengths)s."), lengths=lengths)
    placed: list[Ship] = []
    for ship in ships:
        for other in placed:
            if ship.cells & other.cells:
                raise refuse(gettext_noop("The ships at %(a)s and %(b)s overlap."), a=other, b=ship)
            if ship.cells & other.room(touching=options.touching):
                raise refuse(gettext_noop("The ships at %(a)s and %(b)s may not touch."), a=other, b=ship)
        placed.append(ship)


def _unreadable(placing: bool) -> Refusal:
    if placing:
        return Refusal("bad_move", gettext_noop("A fleet is a list of ships, like a1-d1 a3-c3 j5."))
    return Refusal("bad_move", gettext_noop("A shot is a column letter and a row number, like b7."))

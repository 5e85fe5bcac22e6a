"""The rules of Battleship.

Each seat's first move is its whole fleet, and each later one a shot or a salvo.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, model_validator

from lobby import rules
from lobby.notation import Cell, plain
from lobby.rules import Outcome, Refusal, gettext_noop

from .placing import is_crowded, pack
from .ships import Fleet, Ship, open_cells, read_fleet, read_ships, ship_by_cell, spell

Result = Literal["water", "hit", "sunk"]
#: The validation context in which `Options` skips a long search for whether the fleet fits.
_WITHOUT_SEARCH = object()


class Options(rules.Options):
    size: int = Field(10, ge=6, le=15, description="Cells along each side of a grid.")
    fleet: list[Annotated[int, Field(ge=1, le=6)]] = Field(
        [4, 4, 3, 3, 3, 1, 1, 1, 1, 1], min_length=1, max_length=12, description="The length of each ship."
    )
    touching: bool = Field(True, description="Whether ships may touch.")
    shots: Annotated[int, Field(ge=1)] | None = Field(
        None, description="Ends the game after so many shots each. At most the number of cells."
    )
    volley: Literal["single", "again", "salvo"] = Field(
        "single", description="One shot a turn, another after each hit, or one for each ship afloat."
    )

    @model_validator(mode="after")
    def _fits_the_grid(self, info: ValidationInfo) -> Self:
        if self.shots and self.volley != "single":
            raise Refusal("bad_option", gettext_noop("A fixed number of shots needs one shot a turn."))
        if self.shots and self.shots > self.size**2:
            message = gettext_noop("There cannot be more shots than the %(cells)s cells of the grid.")
            raise Refusal("bad_option", message, cells=self.size**2)
        if info.context is _WITHOUT_SEARCH and self.needs_search():
            return self
        if pack(self.size, tuple(sorted(self.fleet, reverse=True)), self.touching) is None:
            message = gettext_noop("That fleet does not fit. Choose a larger grid, or fewer ships.")
            raise Refusal("bad_option", message)
        return self

    @classmethod
    def read_without_search(cls, given: dict[str, Any]) -> Self:
        return cls._validated(given, _WITHOUT_SEARCH)

    def needs_search(self) -> bool:
        return is_crowded(self.size, self.fleet, self.touching)

    def start(self) -> "Position":
        return Position(self, (Side(), Side()))


@dataclass(frozen=True)
class Shot:
    at: str
    result: Result


@dataclass(frozen=True)
class View:
    """What one viewer may know of a game.

    Each list is indexed by seat. `shots` has the shots that the seat fired, and `sunk` has the seat's own
    ships that have sunk.
    """

    placed: list[bool]
    fleets: list[str | None]
    shots: list[list[Shot]]
    sunk: list[list[str]]
    commitments: list[str | None]
    salts: list[str | None]
    last_turn: bool
    #: How many of each seat's shots, from the end, it fired in its latest turn.
    latest: list[int]
    #: How many cells the next move must name. It is 0 while there is no shooting.
    shots_due: int


@dataclass(frozen=True)
class Side:
    """One seat's sea: its fleet, and what has been fired at it."""

    fleet: Fleet = ()
    salt: str = ""
    shots: Mapping[Cell, Result] = field(default_factory=dict)
    sunk: Fleet = ()
    #: How many of the shots came in the latest turn.
    latest: int = 0

    @property
    def afloat(self) -> int:
        return len(self.fleet) - len(self.sunk)

    @property
    def is_lost(self) -> bool:
        return bool(self.fleet) and not self.afloat

    @property
    def hits(self) -> int:
        return sum(result != "water" for result in self.shots.values())

    @cached_property
    def fired(self) -> list[Shot]:
        return list(map(_shot, self.shots, self.shots.values()))

    @property
    def commitment(self) -> str | None:
        # Without a salt, a hash of so few possible fleets would give the fleet away.
        return _commitment(self.salt, self.fleet) if self.salt else None

    def under_fire(self, cells: list[Cell], *, same_turn: bool) -> "Side":
        shots, sunk = dict(self.shots), self.sunk
        for cell in cells:
            ship = ship_by_cell(self.fleet).get(cell)
            shots[cell] = "hit" if ship else "water"
            if ship and all(part in shots for part in ship.cells):
                shots[cell], sunk = "sunk", (*sunk, ship)
        return Side(self.fleet, self.salt, shots, sunk, len(cells) + (self.latest if same_turn else 0))


@dataclass(frozen=True)
class Position(rules.Position):
    options: Options
    sides: tuple[Side, Side]
    shooter: int = 0
    #: Whether the shooter's turn has begun, and goes on because of a hit.
    has_hit: bool = False
    #: The size of seat 1's salvo: its ships afloat when the round began, though some may have sunk since.
    second_salvo: int = 0

    def read(self, text: str) -> str:
        # A list of shots is spelled like a fleet of one-cell ships, so one parser reads both.
        ships = read_ships(plain(text))
        if ships is None:
            raise self._unreadable()
        # A salvo keeps its order, which decides the shot that is answered "sunk". With a fleet of
        # one-cell ships the order decides nothing, and the same text may be that fleet.
        if all(ship.length == 1 for ship in ships) and max(self.options.fleet) > 1:
            return " ".join(map(str, ships))
        return spell(ships)

    def in_setup(self) -> bool:
        return not (self.sides[0].fleet and self.sides[1].fleet)

    def to_act(self) -> tuple[int, ...]:
        if self.in_setup():
            return tuple(seat for seat, side in enumerate(self.sides) if not side.fleet)
        return (self.shooter,)

    def shots_due(self) -> int:
        """Return how many cells the shooter's move must name."""
        if self.options.volley != "salvo":
            return 1
        target = self.sides[1 - self.shooter]
        left = open_cells(self.options.size, target.shots, target.sunk, touching=self.options.touching)
        return min(self.second_salvo if self.shooter else self.sides[0].afloat, len(left))

    def apply(self, seat: int, move: str) -> Self:
        if self.in_setup():
            fleet = read_fleet(move) or ()
            _check_fleet(fleet, self.options)
            return self._with(seat, Side(fleet))
        cells, before = self._aimed_at(move), self.sides[1 - seat]
        after = before.under_fire(cells, same_turn=self.has_hit)
        again = self.options.volley == "again" and after.shots[cells[0]] != "water" and not after.is_lost
        return type(self)(
            self.options,
            sides=(after, self.sides[1]) if seat else (self.sides[0], after),
            shooter=seat if again else 1 - seat,
            has_hit=again,
            second_salvo=self.second_salvo if seat else before.afloat,
        )

    def outcome(self) -> Outcome | None:
        # A round is always completed, so that moving first is no advantage.
        if self.in_setup() or self.shooter == 1:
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
        """Return this position with the salt of a seat's commitment, drawn when its fleet was stored."""
        return self._with(seat, replace(self.sides[seat], salt=salt))

    def view(self, viewer: int | None, *, over: bool) -> View:
        known = [side if over or seat == viewer else None for seat, side in enumerate(self.sides)]
        return View(
            placed=[bool(side.fleet) for side in self.sides],
            fleets=[_spelled(side.fleet) or None if side else None for side in known],
            shots=[[*side.fired] for side in self.sides[::-1]],
            sunk=[list(map(_name, side.sunk)) for side in self.sides],
            commitments=[side.commitment for side in self.sides],
            salts=[side.salt or None if side and over else None for side in known],
            last_turn=not over and self.sides[1].is_lost and self.outcome() is None,
            latest=[side.latest for side in self.sides[::-1]],
            shots_due=0 if over or self.in_setup() or self.outcome() else self.shots_due(),
        )

    def _aimed_at(self, move: str) -> list[Cell]:
        """Return the cells that a move fires at, or raise a `Refusal` if the move is illegal.

        A salvo is judged whole, on what was known before it. To refuse a shot for lying beside a ship that
        the same salvo sinks would give that ship away for nothing.
        """
        ships, due = read_ships(move) or (), self.shots_due()
        cells = [ship.bow for ship in ships if ship.bow == ship.stern]
        if not len(cells) == len(ships) == due:
            is_fleet = sorted(ship.length for ship in ships) == sorted(self.options.fleet)
            if is_fleet and (len(cells) < len(ships) or self.options.volley != "salvo"):
                raise Refusal("bad_fleet", gettext_noop("Your fleet is placed, and it cannot move now."))
            raise self._unreadable()
        target = self.sides[1 - self.shooter]
        for cell in cells:
            if not cell.is_on(self.options.size):
                raise Refusal("off_board", gettext_noop("That cell is not on the grid."))
            if cell in target.shots:
                raise Refusal(
                    "already_shot", gettext_noop("You have already fired at %(cell)s."), cell=str(cell)
                )
            if cells.count(cell) > 1:
                raise Refusal(
                    "already_shot", gettext_noop("%(cell)s is in that salvo twice."), cell=str(cell)
                )
            if not self.options.touching and any(cell in ship.with_margin for ship in target.sunk):
                message = gettext_noop("%(cell)s is next to a sunken ship, so it can only be water.")
                raise Refusal("already_shot", message, cell=str(cell))
        return cells

    def _unreadable(self) -> Refusal:
        if self.in_setup():
            return Refusal("bad_move", gettext_noop("A fleet is a list of ships, like a1-d1 a3-c3 j5."))
        if (due := self.shots_due()) > 1:
            message = gettext_noop("This salvo is %(count)s shots. Name that many cells, like b7 c2.")
            return Refusal("bad_move", message, count=due)
        return Refusal("bad_move", gettext_noop("A shot is a column letter and a row number, like b7."))

    def _with(self, seat: int, side: Side) -> Self:
        return replace(self, sides=(self.sides[0], side) if seat else (side, self.sides[1]))


# These are cached because every viewer's view spells the same ships again at every move.
_spelled = lru_cache(maxsize=4096)(spell)
_name = cache(Ship.__str__)


@lru_cache(maxsize=4096)
def _commitment(salt: str, fleet: Fleet) -> str:
    return hashlib.sha256(f"{salt}:{spell(fleet)}".encode()).hexdigest()


@cache
def _shot(at: Cell, result: Result) -> Shot:
    return Shot(str(at), result)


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

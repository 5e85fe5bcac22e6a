from dataclasses import dataclass

from pydantic import Field

from lobby import rules
from lobby.notation import plain
from lobby.rules import Outcome, Refusal, gettext_noop

#: A seat's discs are the bits of a number: eight for each column, from the bottom up.
SHIFTS = {column: 8 * x for x, column in enumerate("abcdefg")}


class Options(rules.Options):
    rows: int = Field(6, ge=4, le=7)

    def start(self):
        return Position(self.rows)


@dataclass(frozen=True)
class Position(rules.Position):
    rows: int
    discs: tuple[int, int] = (0, 0)
    mover: int = 0

    def read(self, text):
        column = plain(text).rstrip("1234567")
        if column not in SHIFTS:
            raise Refusal("bad_move", gettext_noop("A move is a column, from a to g."))
        return column

    def to_act(self):
        return (self.mover,)

    def legal_moves(self, seat):
        top_row = (self.discs[0] | self.discs[1]) >> self.rows - 1
        return [column for column, shift in SHIFTS.items() if not top_row >> shift & 1]

    def apply(self, seat, move):
        first, second = self.discs
        height = ((first | second) >> SHIFTS[move] & 255).bit_length()
        if height == self.rows:
            raise Refusal("column_full", gettext_noop("That column is full."))
        disc = 1 << SHIFTS[move] + height
        return Position(self.rows, (first, second | disc) if seat else (first | disc, second), 1 - seat)

    def outcome(self):
        discs = self.discs[1 - self.mover]
        for step in (1, 7, 8, 9):
            pairs = discs & discs >> step
            if pairs & pairs >> 2 * step:
                return Outcome(1 - self.mover, "four")
        return Outcome(None, "full") if sum(self.discs).bit_count() == 7 * self.rows else None

    def view(self, viewer, *, over):
        cells = {f"{column}{y + 1}": shift + y for column, shift in SHIFTS.items() for y in range(self.rows)}
        return View({cell: n for cell, bit in cells.items() for n in (0, 1) if self.discs[n] >> bit & 1})


@dataclass(frozen=True)
class View:
    seats: dict[str, int]

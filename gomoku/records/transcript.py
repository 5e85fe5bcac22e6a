"""What any of the formats says about a game, before it is checked against the rules.

Most files know players by colour, and a record knows them by seat. After a swap the two differ.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from lobby.notation import Cell
from lobby.records import Record, bad_record
from lobby.rules import Ending, Outcome, Refusal, gettext_noop

from ..rules import Options, Position, Rule, action_of, position_after

SMALLEST, LARGEST = 3, 20
#: A reader may stop after this many entries. No game has so many, even with a pass after every stone.
MOST_ENTRIES = 2 * LARGEST**2 + 10
#: Results as chess writes them, the first player's score first.
SCORES: dict[str, Outcome | None] = {
    "1-0": Outcome(0, Ending.IMPORTED),
    "0-1": Outcome(1, Ending.IMPORTED),
    **dict.fromkeys(("1/2-1/2", "0.5-0.5", "½-½"), Outcome(None, Ending.AGREED)),
    "*": None,
}
_DATE = re.compile(r"((?:19|20)[0-9]{2})\D([0-9]{1,2})\D([0-9]{1,2})")


class Entry(NamedTuple):
    line: int
    #: A stone, which may be off the board, or another move in the rules' notation, such as `swap`.
    move: Cell | str


@dataclass(frozen=True)
class Transcript:
    size: int
    entries: list[Entry]
    #: Black's name, then white's.
    names: tuple[str, str] = ("", "")
    #: The result that the file states, with a colour as its winner.
    result: Outcome | None = None
    #: The game's options, which only Parlour's own files give in full.
    options: Options | None = None
    #: The rule that the file names.
    rule: Rule | None = None
    finished: datetime | None = None
    #: Notes on what the reader left out.
    notes: tuple[Refusal, ...] = ()
    #: Whether `names` and `result` go by seat, and not by colour.
    is_by_seat: bool = False
    #: Whether the format allows a pass under any rule. Where ours does not, the game is read up to the pass.
    allows_passes: bool = False

    def with_notes(self, *notes: Refusal) -> "Transcript":
        return replace(self, notes=(*self.notes, *notes))

    def by_seat(self, position: Position) -> tuple[tuple[str, str], Outcome | None]:
        """Return the names and the result by seat, given the final position.

        Until a colour has been chosen, seat 0 counts as black.
        """
        if self.is_by_seat or not position.black:
            return self.names, self.result
        result = self.result
        if result and result.winner is not None:
            result = replace(result, winner=1 - result.winner)
        return (self.names[1], self.names[0]), result


def transcript_of(record: Record) -> Transcript:
    options = record.options
    assert isinstance(options, Options)
    moves = [move for _seat, move in record.moves]
    entries = [Entry(0, Cell.named(move) if action_of(move) == "stone" else move) for move in moves]
    transcript = Transcript(options.size, entries, record.names, record.outcome, options)
    # The exchange that turns colours into seats also turns seats into colours.
    names, result = transcript.by_seat(position_after(options, moves))
    return replace(transcript, names=names, result=result, finished=record.finished)


def title_of(black: str, white: str, *details: str) -> str:
    players = f"{black or '?'} – {white or '?'}" if black or white else ""
    return " · ".join(printable(part, 60) for part in (players, *details) if part)


def board_size(line: int, width: int, height: int) -> int:
    if width != height or not SMALLEST <= width <= LARGEST:
        message = gettext_noop(
            "Line %(line)s: the board is %(width)s by %(height)s. It must be square, from 3 by 3 to 20 by 20."
        )
        raise bad_record(line, message, width=width, height=height)
    return width


def usual_size(cells: list[Cell]) -> int:
    """Return the smallest common board size that holds these cells, for a file that gives no size."""
    return next((size for size in (15, 19) if all(cell.is_on(size) for cell in cells)), LARGEST)


def flipped(cell: Cell, size: int) -> Cell:
    """Convert a cell between our rows, counted from the bottom, and a file's, counted from the top."""
    return Cell(cell.x, size - 1 - cell.y)


def date_in(text: str) -> datetime | None:
    """Return the date whose year, month and day begin the text, or None."""
    if match := _DATE.match(text):
        with suppress(ValueError):
            return datetime(int(match[1]), int(match[2]), int(match[3]), tzinfo=UTC)
    return None


def no_moves(line: int) -> Refusal:
    return bad_record(line, gettext_noop("Line %(line)s: the game that begins here has no moves."))


def unreadable(line: int, message: str, text: str) -> Refusal:
    """Return a `bad_record` whose `message` quotes the start of the unreadable text as `%(text)s`."""
    return bad_record(line, message, text=printable(text, 30))


def skipped(line: int, text: str) -> Refusal:
    """Return the note for text that is not understood, where the game can be read without it."""
    return unreadable(
        line, gettext_noop("Line %(line)s: “%(text)s” was not understood, and was left out."), text
    )


def printable(text: str, most: int) -> str:
    shown = "".join(character if character.isprintable() else " " for character in text[:most]).strip()
    return shown + "…" * (len(text) > most)

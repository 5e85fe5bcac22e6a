"""RenLib's binary files. A `.pos` has a count, then a byte a move: row * 15 + column, from the top left."""

import re
from functools import partial

from lobby.notation import Cell
from lobby.records import FoundGame, bad_record
from lobby.rules import gettext_noop

from ..openings import RENJU_SIZE
from .interpretation import found
from .transcript import Entry, Transcript, flipped

_LIBRARY = "\xffRenLib\xff"
#: A typed list that begins with a tab or a space can have just the length that this would give as a count.
_TYPED_LIST = re.compile(r"\s++(?:[a-z][0-9]{1,2}\W*+)++", re.IGNORECASE | re.ASCII)


def find(data: str) -> list[FoundGame]:
    if data.startswith(_LIBRARY):
        message = gettext_noop(
            "Line %(line)s: this is a RenLib library, a tree of variations. In RenLib, go to the end of one "
            "game, choose “Save Position As”, and import the .pos file that it writes."
        )
        raise bad_record(1, message)
    # The format has no signature. But text repeats its characters, and a game does not repeat a point.
    if len(data) < 2 or len(data) != ord(data[0]) + 1 or len(set(data[1:])) < len(data) - 1:
        return []
    return [] if _TYPED_LIST.fullmatch(data) else [found("", partial(_transcribe, data[1:]))]


def _transcribe(points: str) -> Transcript:
    rows_and_columns = (divmod(ord(point), RENJU_SIZE) for point in points)
    return Transcript(RENJU_SIZE, [Entry(1, flipped(Cell(x, y), RENJU_SIZE)) for y, x in rows_and_columns])

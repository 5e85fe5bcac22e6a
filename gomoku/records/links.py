"""Reads links from gomocalc, PlayOK and RenjuPortal that hold a position. No link is ever fetched."""

import re
from base64 import urlsafe_b64decode
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from urllib.parse import unquote

from lobby.notation import Cell
from lobby.records import MOST_GAMES, FoundGame, bad_record
from lobby.rules import Refusal, gettext_noop

from ..openings import RENJU_SIZE
from . import notation, playok
from .interpretation import found
from .transcript import MOST_ENTRIES, Entry, Transcript, flipped, title_of, usual_size

_LINK = re.compile(
    r"""\b(?:gomocalc\.com/\#/(?P<gomocalc>\S*+)
          |playok\.com/p/\?g=gm(?P<playok>[^\s&]*+)
          |renjuportal\.com/board/?\?mvs?=(?P<portal>[^\s&]*+))""",
    re.VERBOSE | re.IGNORECASE,
)
_CELLS = re.compile(f"(?:{notation.CELL})++", re.IGNORECASE | re.ASCII)
_HEX_PAIR = re.compile("[0-9a-f]{2}", re.IGNORECASE)


def find(text: str) -> list[FoundGame]:
    games, line, counted = [], 1, 0
    for link in islice(_LINK.finditer(text), MOST_GAMES + 1):
        line, counted = line + text.count("\n", counted, link.start()), link.start()
        site = str(link.lastgroup)
        # Prose may put punctuation straight after a link.
        payload = unquote(link[site]).rstrip(".,;)]>\"'")
        if site == "playok" and payload.startswith("."):
            games += _embedded_playok(line, payload[1:].partition("#")[0])
        else:
            games.append(found(title_of("", "", link[0]), partial(_READERS[site], line, payload)))
    return games


def _gomocalc(line: int, payload: str) -> Transcript:
    if not payload:
        raise _no_position(line)
    if not _CELLS.fullmatch(payload):
        raise _damaged(line)
    entries, _result = notation.read([(line, payload)])
    return Transcript(usual_size([move for _line, move in entries if isinstance(move, Cell)]), entries)


def _playok(line: int, payload: str) -> Transcript:
    """Read the moves of a PlayOK link. The number after `#` is only the move to show, and is ignored."""
    if not payload.startswith("+"):
        raise _no_position(line)
    return replace(_gomocalc(line, re.sub("#[0-9]*$", "", payload[1:])), rule="exact")


def _renjuportal(line: int, payload: str) -> Transcript:
    """Read a RenjuPortal link, where a move is two hex digits: its column, and its row from the top."""
    entries = []
    for at in range(0, min(len(payload), 2 * MOST_ENTRIES), 2):
        if not _HEX_PAIR.fullmatch(pair := payload[at : at + 2]):
            raise _damaged(line)
        entries.append(Entry(line, flipped(Cell(int(pair[0], 16), int(pair[1], 16)), RENJU_SIZE)))
    if not entries:
        raise _no_position(line)
    return Transcript(RENJU_SIZE, entries, rule="renju")


def _embedded_playok(line: int, payload: str) -> list[FoundGame]:
    """Read a PlayOK link that holds a game's whole text in Base64."""
    try:
        games = playok.find(urlsafe_b64decode(payload + "==").decode())
    except ValueError:
        games = []
    if not games:
        raise _damaged(line)
    return games


def _no_position(line: int) -> Refusal:
    message = gettext_noop(
        "Line %(line)s: this link holds no moves. Download the game, and import that file."
    )
    return bad_record(line, message)


def _damaged(line: int) -> Refusal:
    return bad_record(line, gettext_noop("Line %(line)s: the moves in this link are damaged. Copy it again."))


_READERS: dict[str, Callable[[int, str], Transcript]] = {
    "gomocalc": _gomocalc,
    "playok": _playok,
    "portal": _renjuportal,
}

"""Piskvork's format: a header, a line for each stone, two names, a closing number, and any other lines."""

import re
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise, takewhile

from lobby.notation import Cell
from lobby.records import MOST_GAMES, FoundGame, Record, bad_record
from lobby.rules import Refusal, gettext_noop

from ..rules import Rule
from . import metadata
from .interpretation import record_of
from .transcript import (
    MOST_ENTRIES,
    Entry,
    Transcript,
    board_size,
    flipped,
    no_moves,
    skipped,
    title_of,
    transcript_of,
    unreadable,
)

Line = tuple[int, str]

_HEADER = re.compile(r"^[^\S\n]*+pi[sš]kvorky\b.*", re.IGNORECASE | re.MULTILINE)
_SIZE = re.compile(r"\s*+\w+\s*([0-9]{1,9})\s*[x×]\s*([0-9]{1,9})\b", re.IGNORECASE)
_MOVE = re.compile(r"(-?[0-9]{1,10})\s*+,\s*+(-?[0-9]{1,10})(?:\s*+,\s*+-?[0-9.]*+)?[\s,]*+")
_DAMAGED_MOVE = re.compile(r"-?[0-9]++\s*+[,;]|[^,]*+,\s*+-?[0-9]++\s*+,")
_CLOSING = re.compile("-?[0-9]{1,2}")
_TOURNAMENT = re.compile(r"[012],\s*+([a-z]{4,})[\w .-]*+", re.IGNORECASE)
#: Gomocup names its tournaments after their rules.
_RULES: dict[str, Rule] = {
    "freestyle": "freestyle",
    "fastgame": "freestyle",
    "standard": "exact",
    "renju": "renju",
    "caro": "caro_exact",
}
#: Piskvork looks for a program to run under any other name, so the real names go in the metadata line.
_HUMANS = ("homo-1", "homo-2")
#: How many lines after the moves are read.
_TAIL = 50

_LEFT_OUT = {
    "off_board": gettext_noop("Line %(line)s: the last move is not on the board, so it was left out."),
    "occupied": gettext_noop("Line %(line)s: the last move is on a cell that was taken, so it was left out."),
}


def find(text: str) -> list[FoundGame]:
    headers = list(islice(_HEADER.finditer(text), 2 * MOST_GAMES))
    starts = [it.start() for it in headers if _SIZE.match(it[0])] or [it.start() for it in headers[:1]]
    games, first, counted = [], 1, 0
    for start, end in pairwise([*starts, len(text)]):
        first, counted = first + text.count("\n", counted, start), start
        stripped = enumerate(map(str.strip, text[start:end].split("\n")), first)
        lines = list(islice((line for line in stripped if line[1]), MOST_ENTRIES + _TAIL))
        names = _name_lines([line for line in lines[1:] if not _MOVE.fullmatch(line[1])])
        black, white = (name for _number, name in names) if len(names) == 2 else ("", "")
        games.append(FoundGame(title_of(black, white), partial(_read, lines)))
    return games


def write(record: Record) -> bytes:
    transcript = transcript_of(record)
    size = transcript.size
    stones = [flipped(move, size) for _line, move in transcript.entries if isinstance(move, Cell)]
    lines = [
        f"Piskvorky {size}x{size}, 0:0, 0",
        *(f"{stone.x + 1},{stone.y + 1},0" for stone in stones),
        *_HUMANS,
        "-1",
        metadata.write(transcript, with_names=True),
    ]
    return "".join(f"{line}\r\n" for line in lines).encode(errors="replace")


def _read(lines: list[Line], rule: str | None) -> Record:
    (first, header), *rest = lines
    if not (sides := _SIZE.match(header)):
        message = gettext_noop("Line %(line)s: “%(text)s” gives no board size, as “Piskvorky 15x15” does.")
        raise unreadable(first, message, header)
    size = board_size(first, int(sides[1]), int(sides[2]))
    entries = []
    for number, line in rest:
        if not (move := _MOVE.fullmatch(line)):
            break
        entries.append(Entry(number, flipped(Cell(int(move[1]) - 1, int(move[2]) - 1), size)))
    cut_short = _forfeit(entries, size)
    transcript = _with_tail(Transcript(size, entries[:-1] if cut_short else entries), rest[len(entries) :])
    if not (transcript.entries or transcript.options):
        raise no_moves(first)
    return replace(record_of(transcript, rule), cut_short=cut_short)


def _forfeit(entries: list[Entry], size: int) -> Refusal | None:
    """Return a note if the last move is impossible, or else None.

    An engine forfeits by answering with such a move, and Piskvork records it as the game's last.
    """
    if len(entries) < 2:
        return None
    line, last = entries[-1]
    if isinstance(last, Cell) and not last.is_on(size):
        return bad_record(line, _LEFT_OUT["off_board"])
    if any(move == last for _line, move in entries[:-1]):
        return bad_record(line, _LEFT_OUT["occupied"])
    return None


def _name_lines(tail: list[Line]) -> list[Line]:
    def is_name(line: Line) -> bool:
        return not (
            _CLOSING.fullmatch(line[1]) or _TOURNAMENT.fullmatch(line[1]) or metadata.matches(line[1])
        )

    return list(takewhile(is_name, tail))


def _with_tail(transcript: Transcript, tail: list[Line]) -> Transcript:
    names = _name_lines(tail)
    others = tail[len(names) :]
    # Taking a damaged move for a name would drop the rest of the game without a word.
    if (
        any(_DAMAGED_MOVE.match(name) for _number, name in names if name == _unquoted(name))
        or any(_MOVE.fullmatch(line) for _number, line in others)
        or (len(names) > 2 and others)
    ):
        message = gettext_noop("Line %(line)s: “%(text)s” is not a move. A move looks like 8,8,0.")
        raise unreadable(tail[0][0], message, tail[0][1])
    unknown = names[2:] if len(names) >= 2 else names
    if len(names) >= 2 and (names[0][1], names[1][1]) != _HUMANS:
        transcript = replace(transcript, names=(_unquoted(names[0][1]), _unquoted(names[1][1])))
    for index, (number, line) in enumerate(others):
        tournament = _TOURNAMENT.fullmatch(line)
        if metadata.matches(line):
            transcript = metadata.applied(transcript, number, line)
        elif tournament and tournament[1].lower() in _RULES:
            transcript = replace(transcript, rule=_RULES[tournament[1].lower()])
        elif index or not _CLOSING.fullmatch(line):
            unknown.append((number, line))
    return transcript.with_notes(*(skipped(*line) for line in unknown[:1]))


def _unquoted(name: str) -> str:
    """Remove the quotes in which version 0.1 wrote a name that could pass for another kind of line."""
    return name[1:-1] if len(name) > 1 and name[0] == name[-1] == '"' else name

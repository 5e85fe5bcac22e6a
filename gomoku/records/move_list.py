"""Moves as people type them: `h8 i9 h9`, `h8i9h9` or `1. H8 I9 2. H9`."""

import re

from lobby.notation import Cell, plain
from lobby.records import Record
from lobby.rules import gettext_noop

from .transcript import MOST_ENTRIES, Entry, Transcript, record_of, unreadable, usual_size

_CELL = "[a-z][0-9]{1,2}(?![0-9])"
#: Punctuation, move numbers, and results such as 1-0. A number with a letter after it is a slip: 8h for h8.
_FILLER = r"""(?:[\s.,;:()\[\]"'/|*+!?>→½、。…—-]++|[0-9]++(?![a-z]))*+"""
_MOVE = re.compile(rf"{_FILLER}({_CELL}|black\b|white\b)")
_NOTHING = re.compile(_FILLER)
_FIRST = re.compile(rf"""^(?:[^\S\n]|["'(\[])*+(?:[0-9]++(?:[^\S\n]|[.:)])++)?{_CELL}""", re.MULTILINE)
_CELLS = re.compile(rf"(?<![a-z0-9])(?:{_CELL})++(?![a-z])")
#: A line that was meant as a move: it has a move number, or begins with something like h100 or 9h.
_SLIP = re.compile(r"^[^\S\n]*+(?:[0-9]++[.)][^\S\n]++[a-z]|[a-z][0-9]++\b|[0-9]{1,2}[a-z]\b)", re.MULTILINE)


def read(text: str) -> Record | None:
    """Lines without a cell in them, such as a title or a signature, may come before and after the moves."""
    # `plain` strips, which would put the line numbers out.
    text = plain(f".\n{text}")[1:]
    first = _FIRST.search(text)
    is_json = text.lstrip().startswith("{")
    if not first or is_json or _CELLS.search(text, 0, first.start()):
        return None

    entries: list[Entry] = []
    at, line = first.start(), text.count("\n", 0, first.start())
    while len(entries) < MOST_ENTRIES and (match := _MOVE.match(text, at)):
        move = Cell.read(match[1]) or match[1]
        lines = text.count("\n", at, match.end())
        # A last line such as "Black wins" is not swap2's choice.
        if lines and isinstance(move, str) and not _MOVE.match(text, match.end()):
            break
        at, line = match.end(), line + lines
        entries.append(Entry(line, move))

    filler = _NOTHING.match(text, at)
    rest = filler.end() if filler else at
    lines = text.count("\n", at, rest)
    is_fault = not lines or _CELLS.search(text, rest) or _SLIP.search(text, at)
    if len(entries) < MOST_ENTRIES and rest < len(text) and is_fault:
        message = gettext_noop("Line %(line)s: “%(text)s” is not a move. A move looks like h8.")
        raise unreadable(line + lines, message, text[rest:].partition("\n")[0].partition(" ")[0])
    cells = [move for _line, move in entries if isinstance(move, Cell)]
    return record_of(Transcript(usual_size(cells), entries))

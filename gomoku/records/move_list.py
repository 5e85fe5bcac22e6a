"""Moves as people type them: `h8 i9 h9`, `h8i9h9` or `1. H8 I9 2. H9`."""

import re
from functools import partial

from lobby.notation import Cell, plain
from lobby.records import FoundGame

from . import notation
from .interpretation import found
from .notation import CELL
from .transcript import Transcript, skipped, usual_size

#: A word or two before the moves, as in `Moves: h8 i9`.
_LABEL = re.compile(rf"^[^\W\d]{{2}}[^:\n]{{0,30}}:(?=\W*+(?:1\W*+)?{CELL})", re.MULTILINE)
_FIRST_MOVE = re.compile(rf"""^(?:[^\S\n]|["'(\[])*+(?:[0-9]++(?:[^\S\n]|[.:)])++)?{CELL}""", re.MULTILINE)
_CELLS = re.compile(rf"(?<![^\W_])(?:{CELL})++(?![a-z])")
#: A line without a cell that was still meant as moves: it has a move number, or is too short to be a title.
_MISTYPED = re.compile(
    r"[0-9]++[.)]\s++[a-z]|[a-z][0-9]++\b|[0-9]{1,2}[a-z]\b|\w{1,3}$|\w?[0-9]\w{1,2}$|\w\w[0-9]{2}$"
)
_WITHOUT_CELL = re.compile(r"(?:black|white|swap|pass|--|declare ?[0-9]|1-0|0-1|1/2-1/2|0.5-0.5|½-½)\W*+")


def find(text: str) -> list[FoundGame]:
    # The dot keeps `plain` from stripping leading blank lines, which would change the line numbers.
    text = plain(f".\n{text}")[2:]
    if text.lstrip().startswith(("{", "<")):
        return []
    text = _LABEL.sub("", text, count=1)
    has_moves = _FIRST_MOVE.search(text) or re.search(rf"\b{CELL}\W{{1,3}}{CELL}\b", text)
    return [found("", partial(_transcribe, text))] if has_moves else []


def _transcribe(text: str) -> Transcript:
    """Read a list of moves. Other lines before and after it, such as a title, are skipped with a note."""
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    first = next((index for index, (_number, line) in enumerate(lines) if _has_moves(line)), 0)
    after = next((count for count, (_number, line) in enumerate(reversed(lines)) if _has_moves(line)), 0)
    end = len(lines) - after
    entries, result = notation.read(lines[first:end])
    notes = tuple(skipped(*part[0]) for part in (lines[:first], lines[end:]) if part)
    cells = [move for _line, move in entries if isinstance(move, Cell)]
    return Transcript(usual_size(cells), entries, result=result, notes=notes)


def _has_moves(line: str) -> bool:
    return bool(_CELLS.search(line) or _MISTYPED.match(line) or _WITHOUT_CELL.fullmatch(line))

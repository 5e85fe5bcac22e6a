"""PlayOK's text, which is laid out like chess's PGN: lines of tags, then numbered moves and a result."""

import re
from dataclasses import dataclass, field
from functools import partial

from lobby.notation import Cell
from lobby.records import FoundGame, note
from lobby.rules import Refusal, gettext_noop

from ..grid import COLOURS
from ..openings import COUNTER_PROPOSAL
from . import notation
from .interpretation import found
from .transcript import (
    SCORES,
    Entry,
    Transcript,
    board_size,
    date_in,
    no_moves,
    skipped,
    title_of,
    unreadable,
)

_TAG = re.compile(r'\[\s*+(\w++)\s++["“”](.*)["“”]\s*+\]')
_SIGNATURE = re.compile(r'^[^\S\n]*+\[(?:GameType|Black|White|Event) ["“”]', re.MULTILINE | re.IGNORECASE)
_GAME_TYPE = re.compile(r"6[01](?:,([0-9]{1,3}))?(?:,.*)?")
_ENDS_THE_MOVES = re.compile(rf"(?:^|\s)(?:{'|'.join(map(re.escape, SCORES))})$")
_KNOWN_TAGS = re.compile("event|site|date|round|(black|white)(elo)?|result|time(control)?|gametype")


@dataclass
class _Game:
    line: int
    #: The line and the value of each tag, by its name in lower case.
    tags: dict[str, tuple[int, str]] = field(default_factory=dict)
    lines: list[tuple[int, str]] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        return self.tags.get(name, (0, ""))[1]


def find(text: str) -> list[FoundGame]:
    if not _SIGNATURE.search(text):
        return []
    games: list[_Game] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if tag := _TAG.fullmatch(line):
            if not games or (games[-1].lines and tag[1].lower() in ("event", *games[-1].tags)):
                games.append(_Game(number))
            games[-1].tags[tag[1].lower()] = number, tag[2].strip()
        elif line and games:
            games[-1].lines.append((number, line))
    return [
        found(
            title_of(game["black"], game["white"], game["date"], game["result"]), partial(_transcribe, game)
        )
        for game in games
    ]


def _transcribe(game: _Game) -> Transcript:
    ends = (index for index, (_number, line) in enumerate(game.lines, 1) if _ENDS_THE_MOVES.search(line))
    end = next(ends, len(game.lines))
    entries, result = notation.read(game.lines[:end])
    if not entries:
        raise no_moves(game.line)
    entries, notes = _without_empty_turns(entries)
    notes += [skipped(*line) for line in game.lines[end : end + 1]]
    notes += [
        skipped(line, name) for name, (line, _text) in game.tags.items() if not _KNOWN_TAGS.fullmatch(name)
    ][:1]
    if "result" in game.tags:
        tagged = SCORES.get(game["result"])
        if game["result"] not in SCORES or (result and tagged != result):
            notes.append(skipped(*game.tags["result"]))
        result = result or tagged
    names, date = (game["black"], game["white"]), date_in(game["date"])
    return Transcript(
        _size(game),
        entries,
        names,
        result,
        rule="exact",
        finished=date,
        notes=tuple(notes),
        is_by_seat=True,
        allows_passes=True,
    )


def _size(game: _Game) -> int:
    line, text = game.tags.get("gametype", (game.line, "61"))
    if not (game_type := _GAME_TYPE.fullmatch(text)):
        message = gettext_noop(
            "Line %(line)s: the game type “%(text)s” is not PlayOK’s Gomoku, which is 60 or 61."
        )
        raise unreadable(line, message, text)
    size = int(game_type[1] or 15)
    return board_size(line, size, size)


def _without_empty_turns(entries: list[Entry]) -> tuple[list[Entry], list[Refusal]]:
    """Return the entries without the empty turns around swap2's choice, and notes on any correction.

    PlayOK's text gives the seats alternate turns, so it has an empty one where a seat acts twice in a row.
    """
    choice = next((index for index, entry in enumerate(entries) if entry.move in COLOURS), None)
    if choice is None:
        return entries, []
    stones = (index for index in range(choice, len(entries)) if isinstance(entries[index].move, Cell))
    resumed = next(stones, len(entries))
    opening = [entry for entry in entries[:resumed] if entry.move != "pass"]
    notes = []
    if len(opening) == COUNTER_PROPOSAL + 1 and resumed < len(entries):
        # The choice is seat 0's, in whichever turn it stands. White moves next, and so shows what it was.
        colour = COLOURS[1 - resumed % 2]
        if opening[-1].move in COLOURS and opening[-1].move != colour:
            opening[-1] = opening[-1]._replace(move=colour)
            notes.append(note(gettext_noop("The colours were taken from the order of the turns.")))
    return opening + entries[resumed:], notes

"""Finds the games in an uploaded file, and reads the one that the importer chose."""

import re
from collections.abc import Sequence
from functools import partial

from lobby.rules import Refusal, gettext_noop

from .decoding import decode
from .record import MOST_GAMES, Format, FoundGame, Record, bad_record, note

#: A web address with at most a few words around it, as someone who shares a page would paste it.
_LINK = re.compile(r"[^<{]{0,200}?(?:https?://|\b[a-z]+\.[a-z]{2,}/)\S++[^<{]{0,200}", re.IGNORECASE)


def find_games(raw: bytes, formats: Sequence[Format]) -> Sequence[FoundGame]:
    """Return the games found by the first format that recognises the file, or raise `bad_record`."""
    games = _find(raw.decode("latin-1"), [it for it in formats if it.is_binary])
    if not games:
        text = decode(raw)
        if not text.strip():
            raise bad_record(1, gettext_noop("Line %(line)s: the file is empty. There is no game to import."))
        games = _find(text, [it for it in formats if not it.is_binary])
        if not games and _LINK.fullmatch(text.strip()):
            message = gettext_noop(
                "Line %(line)s: this link holds no moves. Download the game, and import that file."
            )
            raise bad_record(1, message)
    if not games:
        message = gettext_noop("Line %(line)s: this is not a game record in a format that we read.")
        raise bad_record(1, message)
    if len(games) > MOST_GAMES:
        message = gettext_noop("Line %(line)s: the file has more than %(most)s games. Split it up.")
        raise bad_record(1, message, most=MOST_GAMES)
    return games


def read_game(games: Sequence[FoundGame], number: int = 1, rule: str | None = None) -> Record:
    """Return the game with this number, counted from 1, with a note if the file has other games."""
    if not 1 <= number <= len(games):
        message = gettext_noop("The file has no game %(number)s. Its last is game %(count)s.")
        raise Refusal("bad_option", message, number=number, count=len(games))
    record = games[number - 1].read(rule)
    if len(games) == 1:
        return record
    message = gettext_noop("This is game %(number)s of %(count)s in the file. The others were left out.")
    return record.with_note(note(message, number=number, count=len(games)))


def _find(text: str, formats: Sequence[Format]) -> Sequence[FoundGame]:
    for each in formats:
        if each.find and (games := each.find(text)):
            return games
        if not each.find and (record := each.read(text)):
            return [FoundGame("", partial(_under_its_own_rule, record))]
    return []


def _under_its_own_rule(record: Record, rule: str | None) -> Record:
    if rule in (None, getattr(record.options, "rule", None)):
        return record
    message = gettext_noop("The file gives its own rules, so the rule that you chose was not used.")
    return record.with_note(note(message))

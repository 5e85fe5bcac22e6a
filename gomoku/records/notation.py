"""Moves written as text, with their numbers and a result: `1. h8 i9 2. h9 1-0`. Several formats have them."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from lobby.notation import Cell, plain
from lobby.records import bad_record
from lobby.rules import Outcome, Refusal, gettext_noop

from .transcript import MOST_ENTRIES, SCORES, Entry, unreadable

CELL = "[a-z][0-9]{1,2}(?![0-9])"
_TOKEN = re.compile(
    rf"""[\s.,;:()\[\]"'/|>→、。…]*+(?:
        (?P<score>{"|".join(map(re.escape, SCORES))})(?![\w/])
      | (?P<move>{CELL}|(?:black|white|swap|pass|--)(?![a-z-])
                |offer(?:[ ,]++{CELL})++|declare\ ?[0-9](?![0-9]))[!?+#]*+
      | (?P<number>[0-9]{{1,3}})(?!\w)[.):]?
      | (?P<dash>[-—])
      | (?P<other>\S++)
      | \Z)""",
    re.VERBOSE,
)


class MoveText(NamedTuple):
    entries: list[Entry]
    result: Outcome | None


class _Number(NamedTuple):
    line: int
    value: int
    #: The index of the entry that the number stands before.
    position: int
    #: Whether the number has no dot or bracket after it.
    is_bare: bool


def read(lines: Iterable[tuple[int, str]]) -> MoveText:
    """Return the moves and the result on these numbered lines, or raise `bad_record` for any other text."""
    entries: list[Entry] = []
    numbers: list[_Number] = []
    dashes: list[int] = []
    score = None
    tokens = ((line, it) for line, text in lines for it in _TOKEN.finditer(plain(text)) if it.lastgroup)
    for line, token in islice(tokens, 4 * MOST_ENTRIES):
        if token["other"] or score:
            raise not_a_move(line, token[token.lastgroup or 0])
        if move := token["move"]:
            entries.append(Entry(line, Cell.read(move) or move.replace("--", "pass")))
        elif token["number"]:
            numbers.append(_Number(line, int(token["number"]), len(entries), token[0][-1].isdigit()))
        elif token["dash"]:
            dashes.append(line)
        score = token["score"]
    # Dashes between all the moves, or within each pair, are punctuation. A lone one may stand for a pass.
    if 0 < len(dashes) < len(entries) // 2:
        raise not_a_move(dashes[0], "-")
    _check_numbers(numbers, len(entries))
    return MoveText(entries, SCORES[score] if score else None)


def not_a_move(line: int, text: str) -> Refusal:
    return unreadable(
        line, gettext_noop("Line %(line)s: “%(text)s” is not a move. A move looks like h8."), text
    )


def _check_numbers(numbers: list[_Number], count: int) -> None:
    """Raise `bad_record` unless the move numbers count either moves or pairs of moves.

    A number that does neither is a damaged move, or shows that a move is missing.
    """
    if numbers and (numbers[0].position or (numbers[0].is_bare and len(numbers) == 1 and count > 2)):
        raise not_a_move(numbers[0].line, str(numbers[0].value))

    def first_misfit(moves_per_number: int) -> _Number | None:
        previous = -1
        for number in numbers:
            if (
                number.position != (number.value - 1) * moves_per_number
                or not previous < number.position < count
            ):
                return number
            previous = number.position
        return None

    by_move, by_pair = first_misfit(1), first_misfit(2)
    if by_move and by_pair:
        wrong = max(by_move, by_pair, key=numbers.index)
        message = gettext_noop(
            "Line %(line)s: the number %(number)s is out of step. Is a move missing or mistyped?"
        )
        raise bad_record(wrong.line, message, number=wrong.value)

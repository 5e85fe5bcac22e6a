"""Builds the context of the Nim board's template, and the changes that a move makes to it."""

import math
from typing import Any, NamedTuple

from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import ngettext

from lobby.boards import Changes
from lobby.games import Board

from . import theory, wording
from .rules import Position, Take

#: The most numbered buttons for taking jewels. A higher limit, or several piles, gets a list instead.
MOST_BUTTONS = 9
#: The tray's possible columns and rows, from the largest jewels to the smallest. board.css styles each.
LAYOUTS = ((7, 2), (7, 3), (8, 4), (7, 5), (10, 5), (13, 7), (17, 10), (17, 15))
JEWEL = "<button form=move name=move value={} tabindex=-1></button>"
STEP = (
    '<li id="take-{}">{}<svg viewBox="0 0 {} 1" preserveAspectRatio="xMinYMid" aria-hidden="true">'
    '<path d="M0 0h{}v1H0"/><path d="M0 0h{}v1H0"/></svg></li>'
)


class Pile(NamedTuple):
    number: int
    left: int
    #: How many jewels each move takes, and its notation.
    takes: tuple[tuple[int, str], ...]
    jewels: str


def board_context(board: Board) -> dict[str, Any]:
    now, latest = Position.from_view(board.options, board.view), latest_takes(board)
    before = latest[-1][0] if latest else now
    return {
        "count": _count(now),
        "layout": "{}x{}".format(*layout(board.options.piles)),
        "piles": [_pile(board, before, now, index) for index in range(len(now.piles))],
        "has_buttons": len(now.piles) == 1 and now.max_take <= MOST_BUTTONS,
        "exchange": _exchange(board, latest),
        "advised": advised_move(board),
    }


def board_changes(before: Board, after: Board) -> Changes | None:
    if after.over or before.hint or after.hint or before.view == after.view:
        return None
    now, latest, changes = Position.from_view(after.options, after.view), latest_takes(after), Changes()
    previous, take = latest[-1]
    # The previous move's pile changes too, since the jewels that it lost stop showing as just taken.
    for index in {it.pile for _position, it in latest}:
        changes.fill(f"#pile-{index + 1}", _pile(after, previous, now, index).jewels)
    changes.fill(".count", _count(now))
    changes.fill("#exchange", _exchange(after, latest))
    if len(now.piles) > 1:
        changes.fill(f"#left-{take.pile + 1}", str(now.piles[take.pile]))
    if after.you is not None:
        for stones in range(now.most(take.pile), previous.most(take.pile)):
            changes.remove(f".takes [value='{now.spell(Take(take.pile, stones + 1))}']")
        changes.set(".tray", "data-playing", after.your_turn)
        changes.set(".takes", "aria-disabled", not after.your_turn and "true")
    return changes


def advised_move(board: Board) -> str | None:
    """Return the hint, or None in a lost position, where every take is as good as any other."""
    is_useful = board.hint and not theory.is_lost(Position.from_view(board.options, board.view))
    return board.hint if is_useful else None


def latest_takes(board: Board) -> list[tuple[Position, Take]]:
    """Return the last two items of `history`, without replaying the game."""
    steps: list[tuple[Position, Take]] = []
    position = Position.from_view(board.options, board.view)
    for take in map(Take.named, reversed(position.moves[-2:])):
        piles = tuple(n + take.stones * (pile == take.pile) for pile, n in enumerate(position.piles))
        position = Position(piles, position.max_take, position.last_wins, position.moves[:-1])
        steps.insert(0, (position, take))
    return steps


def history(board: Board) -> list[tuple[Position, Take]]:
    """Return each move that the view shows, with the position before it."""
    steps, position = [], board.options.start()
    for take in map(Take.named, board.view.moves):
        steps.append((position, take))
        position = position.after(take)
    return steps


def layout(piles: list[int]) -> tuple[int, int]:
    return next(it for it in LAYOUTS if sum(math.ceil(pile / it[0]) for pile in piles) <= it[1])


def _count(now: Position) -> SafeString:
    left = sum(now.piles)
    return mark_safe(
        ngettext("<b>%(left)s</b> jewel left", "<b>%(left)s</b> jewels left", left) % {"left": left}
    )


def _pile(board: Board, before: Position, now: Position, index: int) -> Pile:
    """Draw one pile. Jewels go from its end, so a jewel's button takes it and all that follow."""
    left, had, dealt = now.piles[index], before.piles[index], board.options.piles[index]
    takes = tuple((stones, now.spell(Take(index, stones))) for stones in range(1, now.most(index) + 1))
    beyond_reach = "<i></i>" * (left - len(takes))
    within_reach = "".join(JEWEL.format(move) for _stones, move in reversed(takes))
    gone = "<del></del>" * (had - left) + "<s></s>" * (dealt - had)
    return Pile(index + 1, left, takes, mark_safe(beyond_reach + within_reach + gone))


def _exchange(board: Board, steps: list[tuple[Position, Take]]) -> SafeString:
    rows = []
    for before, take in steps:
        number, had = len(before.moves) + 1, before.piles[take.pile]
        rows.append(
            (number, wording.taken(board, before, take), max(board.options.piles), had, had - take.stones)
        )
    return format_html_join("", STEP, rows)

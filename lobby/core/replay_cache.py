"""Caches the latest position of long games, so that reading one under a lock does not replay all of it."""

import threading
from collections import OrderedDict

from lobby.rules import Options, Played, Position

#: Shorter games are replayed in under a millisecond.
MIN_MOVES = 50
MAX_ENTRIES = 256

_entries: OrderedDict[str, tuple[Options, list[Played], Position]] = OrderedDict()
_lock = threading.Lock()


def replay(game_id: str, options: Options, moves: list[Played]) -> Position:
    """Return the position after `moves`. A cached one is used only if its moves are a prefix of these."""
    with _lock:
        entry = _entries.get(game_id)
    done, position = 0, options.start()
    if entry and entry[0] == options and entry[1] == moves[: len(entry[1])]:
        done, position = len(entry[1]), entry[2]
    for seat, move in moves[done:]:
        position = position.reapply(seat, move)
    if len(moves) >= MIN_MOVES:
        with _lock:
            _entries[game_id] = options, list(moves), position
            _entries.move_to_end(game_id)
            if len(_entries) > MAX_ENTRIES:
                _entries.popitem(last=False)
    return position

"""Jobs for a worker to import."""

import time

from lobby.rules import Refusal


def spin():
    while True:
        pass


def refuse():
    raise Refusal("bad_move", "Not %(cell)s.", cell="h8")


def installed_kinds():
    from lobby.games import kinds

    return list(kinds)


class SlowToLoad:
    """An object that takes a second to unpickle, as starting a worker does on a starved machine."""

    def __reduce__(self):
        return _load, ()


def _load():
    time.sleep(1)
    return str

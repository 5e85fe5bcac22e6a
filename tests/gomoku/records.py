"""Reading and writing Gomoku's files as the lobby does."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from gomoku.records import FORMATS
from gomoku.rules import Options
from lobby.notation import Cell
from lobby.records import Record
from lobby.records.decoding import decode
from lobby.rules import Outcome, Played, Refusal

WRITERS = {each.name: each.write for each in FORMATS if each.write}
ENDINGS = [
    None,
    *(Outcome(seat, why) for seat in (0, 1) for why in ("resigned", "time", "abandoned", "moderator")),
    *(Outcome(None, why) for why in ("agreed", "aborted", "imported")),
]
NAMES = [
    *("Ann", "Bob", "", "-1", "7", "3,4,5", "x,1,2", '"Q"', "a]b[c\\", "(;B[aa])", "2,Renju", "h8 i9"),
    *("Piskvorky 9x9", "Parlour rule=x", "<img src=x>", "Jiří", "小林 光一", "👩‍👩‍👧"),
]


def read(file):
    """The record, or None if no format claims the file."""
    text = decode(file.encode() if isinstance(file, str) else file)
    return next(filter(None, (each.read(text) for each in FORMATS)), None)


def moves(file):
    return " ".join(move for _seat, move in read(file).moves)


def fault(file):
    """The words of the refusal."""
    with pytest.raises(Refusal) as raised:
        read(file)
    assert raised.value.code == "bad_record"
    return raised.value.message % raised.value.params


def game(played, **facts):
    options = Options(**facts.pop("options", {}))
    position, made = options.start(), []
    for move in played.split():
        made.append(Played(position.to_act()[0], move))
        position = position.apply(*made[-1])
    return Record("gomoku", options, made, **{"outcome": position.outcome()} | facts)


def random_game(rng):
    """Under any options, and ended in any way at any point."""
    rule = rng.choice(["freestyle", "exact", "caro", "renju"])
    line = rng.randint(3, 6) if rule in ("freestyle", "exact") and rng.random() < 0.4 else 5
    size = rng.randint(line, 20)
    swap2 = line == 5 and size >= 9 and rule != "renju" and rng.random() < 0.6
    options = Options(size=size, line=line, rule=rule, opening="swap2" if swap2 else "free")
    position, made, length = options.start(), [], rng.choice([0, 3, 4, 5, 6, 12, 400])
    cells = [str(cell) for cell in Cell.grid(size)]
    rng.shuffle(cells)
    while cells and len(made) < length and not position.outcome():
        chooses = position.must_choose or (position.may_choose and rng.random() < 0.5)
        move = Played(position.to_act()[0], rng.choice(["black", "white"]) if chooses else cells.pop())
        try:
            position = position.apply(*move)
            made.append(move)
        except Refusal:
            continue
    record = Record("gomoku", options, made, tuple(rng.choices(NAMES, k=2)))
    ending = position.outcome() or rng.choice(ENDINGS)
    return replace(record, outcome=ending, finished=datetime(2030, 1, 2, tzinfo=UTC))

"""Reading and writing Gomoku's files as the lobby does."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from gomoku.openings import is_in_square, offered_in
from gomoku.records import FORMATS
from gomoku.rules import Options
from lobby.core.refusals import message_of
from lobby.notation import Cell
from lobby.records import Record
from lobby.records.reading import find_games, read_game
from lobby.rules import Outcome, Played, Refusal

WRITERS = {each.name: each.write for each in FORMATS if each.write}
ENDINGS = [
    None,
    *(
        Outcome(seat, why)
        for seat in (0, 1)
        for why in ("resigned", "time", "abandoned", "moderator", "imported")
    ),
    *(Outcome(None, why) for why in ("agreed", "aborted", "imported")),
]
NAMES = [
    *("Ann", "Bob", "", "-1", "7", "3,4,5", "x,1,2", '"Q"', "a]b[c\\", "(;B[aa])", "2,Renju", "h8 i9"),
    *("Piskvorky 9x9", "Parlour rule=x", "<img src=x>", "Jiří", "小林 光一", "👩‍👩‍👧"),
]


def read(file, rule=None, game=1):
    return read_game(find_games(file.encode() if isinstance(file, str) else file, FORMATS), game, rule)


def notes(file, **choices):
    """Return the text of every note that importing the file gives."""
    record = read(file, **choices)
    return " ".join(map(message_of, filter(None, (record.cut_short, *record.notes))))


def moves(file):
    return " ".join(move for _seat, move in read(file).moves)


def fault(file, **choices):
    """Return the message with which the import refuses the file."""
    with pytest.raises(Refusal) as raised:
        read(file, **choices)
    assert raised.value.code == "bad_record"
    return raised.value.message % raised.value.params


def game(played, **facts):
    options = Options(**facts.pop("options", {}))
    position, made = options.start(), []
    for move in played.split():
        made.append(Played(position.to_act()[0], move))
        position = position.apply(*made[-1])
    return Record("gomoku", options, made, **{"outcome": position.outcome()} | facts)


def candidate_moves(position, rng):
    """Return a few moves that fit the step, of which some may be illegal."""
    step = position.step
    cells = [str(position.grid.cell(point)) for point in position.grid.vacant()]
    by_action = {
        "stone": [it for it in cells if not step.square or is_in_square(Cell.named(it), step.square)],
        "colour": ["black", "white"],
        "swap": ["swap"],
        "declare": [f"declare {rng.randint(1, 8)}"],
        "offer": [" ".join(["offer", *rng.sample(cells, step.fifths or 0)])],
        "pick": offered_in(position.moves),
        "pass": ["pass", *cells[:9]],
    }
    return [rng.choice(by_action[action]) for action in step.actions]


def random_game(rng):
    """Return a random game under random options, which may have ended in any way and at any point."""
    rule = rng.choice(["freestyle", "exact", "caro", "caro_exact", "renju", "renju"])
    line = rng.randint(3, 6) if rule in ("freestyle", "exact") and rng.random() < 0.4 else 5
    size = rng.randint(line, 20)
    swap2 = line == 5 and size >= 9 and rule != "renju" and rng.random() < 0.6
    options = Options(size=size, line=line, rule=rule, opening="swap2" if swap2 else "free")
    if rule == "renju" and rng.random() < 0.6:
        options = Options(rule=rule, opening=rng.choice(["taraguchi10", "soosyrv8"]))
    position, made, length = options.start(), [], rng.choice([0, 3, 4, 5, 6, 12, 20, 400])
    while len(made) < length and not position.outcome():
        move = Played(position.to_act()[0], rng.choice(candidate_moves(position, rng)))
        try:
            position = position.apply(*move)
            made.append(move)
        except Refusal:
            continue
    record = Record("gomoku", options, made, tuple(rng.choices(NAMES, k=2)))
    ending = position.outcome() or rng.choice(ENDINGS)
    return replace(record, outcome=ending, finished=datetime(2030, 1, 2, tzinfo=UTC))

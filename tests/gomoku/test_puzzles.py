from collections import Counter
from io import StringIO
from random import Random

import pytest
from django.core.management import call_command

from gomoku import renju
from gomoku.grid import BLACK
from gomoku.puzzles import answers, collection, generator
from gomoku.puzzles.puzzle_set import OPTIONS
from gomoku.puzzles.windows import windows_for
from gomoku.rules import position_after

from . import simple_solver

ENTRIES = collection.read()


def sample(count, **wanted):
    fitting = [it for it in ENTRIES if all(getattr(it, name) in values for name, values in wanted.items())]
    return [pytest.param(it, id=it.id) for it in Random(1).sample(fitting, count)]


def start_of(entry):
    position = OPTIONS[entry.rule].start()
    for move in entry.moves:
        position = position.apply(position.to_act()[0], move)
        assert position.outcome() is None
    return position


def test_the_collection_is_large_varied_and_small():
    assert len(ENTRIES) >= 1500
    assert collection.PATH.stat().st_size < 500_000
    assert {it.wins_in for it in ENTRIES} >= set(range(2, 9))
    assert min(Counter(it.theme for it in ENTRIES).values()) >= 100
    assert {it.theme for it in ENTRIES} == {"fours", "threes", "trap"}
    assert min(Counter(it.rule for it in ENTRIES).values()) >= 500


def test_no_two_puzzles_are_alike_under_symmetry():
    assert [it.id for it in ENTRIES] == [collection.position_id(it.moves) for it in ENTRIES]
    assert len({it.id for it in ENTRIES}) == len(ENTRIES)
    names = ["h8 i9 j8", "h8 g9 f8", "h8 i9 h10", "a1 b2 c1", "h8 j8 i9"]
    same, *images, other = (collection.position_id(it.split()) for it in names)
    assert images == [same] * 3
    assert other != same


def test_every_puzzle_is_a_legal_unfinished_game():
    assert all(start_of(it).placed == len(it.moves) for it in ENTRIES)


@pytest.mark.parametrize(
    "entry",
    [
        *sample(20, theme=["fours"]),
        *sample(8, wins_in=range(6, 13)),
        *sample(10, theme=["trap"], wins_in=[2, 3]),
        *sample(2, theme=["threes"], wins_in=[3]),
        *sample(1, theme=["threes"], wins_in=[4]),
    ],
)
@pytest.mark.system
def test_a_second_solver_finds_the_win_and_none_sooner(entry):
    position, fours_only = start_of(entry), entry.theme == "fours"
    assert simple_solver.forces(position, entry.wins_in, fours_only=fours_only)
    assert not simple_solver.forces(position, entry.wins_in - 1, fours_only=fours_only)


@pytest.mark.parametrize(
    "entry", [it for theme in ("fours", "threes", "trap") for it in sample(1, theme=[theme], wins_in=[3])]
)
def test_exactly_the_moves_that_win_in_time_are_accepted(entry):
    position, options = start_of(entry), OPTIONS[entry.rule]
    legal = [str(position.grid.cell(it)) for it in position.grid.vacant() if simple_solver.play(position, it)]
    accepted = {move for move in legal if answers.answer(options, entry.moves, move, 3).wins}
    assert accepted == simple_solver.winning_moves(position, 3)


@pytest.mark.parametrize("entry", sample(40))
def test_the_longest_defence_lasts_the_stated_number_of_moves(entry):
    line = answers.solve(OPTIONS[entry.rule], entry.moves, entry.wins_in)
    assert len(line) == 2 * entry.wins_in - 1
    end = position_after(OPTIONS[entry.rule], [*entry.moves, *line])
    assert end.outcome().winner == len(entry.moves) % 2


@pytest.mark.parametrize("entry", sample(10, wins_in=[3]))
def test_after_the_refutation_of_a_wrong_four_there_is_no_win_in_time(entry):
    position, options = start_of(entry), OPTIONS[entry.rule]
    points = [*simple_solver.points_with(position, position.colour, 3)[:4], next(position.grid.vacant())]
    moves = [str(position.grid.cell(it)) for it in points if simple_solver.play(position, it)]
    verdicts = {move: answers.answer(options, entry.moves, move, 3) for move in moves}
    wrong = {move: it.line[0] for move, it in verdicts.items() if not it.wins}
    assert wrong
    for move, reply in wrong.items():
        assert not simple_solver.forces(position_after(options, [*entry.moves, move, reply]), 2)


@pytest.mark.parametrize("entry", sample(30, rule=["renju"]))
def test_the_provers_forbidden_points_are_those_of_the_rules(entry):
    board, grid = windows_for(15), start_of(entry).grid
    sides = board.after(entry.moves, is_renju=True)
    black, white = sides if len(entry.moves) % 2 == BLACK else sides[::-1]
    assert {it for it in grid.vacant() if not board.may_play(black, white, it)} == set(renju.fouls(grid))


def test_the_command_adds_proven_puzzles_to_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr("gomoku.computer.prepare", lambda: None)
    monkeypatch.setattr(generator.Generator, "_wants", lambda self, theme, length: length <= 3)
    path = tmp_path / "puzzles.tsv"
    path.write_text(f"{ENTRIES[0]}\n")
    call_command("make_gomoku_puzzles", path, count=2, seed=5, stdout=StringIO())
    old, new = collection.read(path)
    assert old == ENTRIES[0]
    assert simple_solver.forces(start_of(new), new.wins_in)

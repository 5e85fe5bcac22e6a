"""Checks the engine's own implementation of the rules against `gomoku.rules`."""

import math
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest

from gomoku import renju
from gomoku.computer.engine import SearchLimits
from gomoku.computer.kernel.state import FIVE, WIN, WON
from gomoku.computer.player import engine_at
from gomoku.grid import BLACK
from gomoku.rules import Options
from lobby.notation import Cell
from lobby.rules import Refusal

from .boards import game, play, view

RULES = [
    {"size": 9},
    {"size": 9, "rule": "exact"},
    {"size": 9, "rule": "caro"},
    {"size": 9, "rule": "renju"},
    {"size": 5, "line": 3, "rule": "exact"},
    {"size": 6, "line": 4},
    {"size": 10, "line": 6, "rule": "exact"},
]


def successors(position):
    for point in position.grid.vacant():
        try:
            yield position.grid.cell(point), play(position, str(position.grid.cell(point)))
        except Refusal:
            continue


def crowded(options, rng):
    """Yield the positions of a random game in which nobody takes a win, so that lines grow long and cross."""
    position = Options(**options).start()
    while quiet := [after for _cell, after in successors(position) if after.outcome() is None]:
        position = rng.choice(quiet)
        yield position


def thought_in(position, nodes=20_000):
    return engine_at(position.options, position.moves).search(
        position.colour, math.inf, SearchLimits(nodes=nodes)
    )


@pytest.mark.parametrize("options", RULES, ids=str)
@pytest.mark.system
def test_the_engine_and_the_rules_agree_on_what_is_allowed_and_what_wins(kernel, options):
    wins = 0
    for seed in range(3):
        for position in crowded(options, Random(seed)):
            engine, moves = engine_at(position.options, position.moves), dict(successors(position))
            assert set(engine.allowed(position.colour)) == moves.keys()
            winning = {cell for cell, after in moves.items() if after.line}
            assert {cell for cell in moves if engine.threat(cell, position.colour) == FIVE} == winning
            wins += len(winning)
    assert wins > 5


def test_the_engine_finds_renjus_forbidden_points_on_boards_full_of_black(compiled):
    rng, fouls, options = Random(2), 0, Options(rule="renju", size=11)
    for _board in range(400):
        stones = [(cell, int(rng.random() < 0.1)) for cell in rng.sample(Cell.grid(11), rng.randint(20, 45))]
        engine, grid = engine_at(options, []), options.start().grid
        engine.set_up(stones)
        for cell, colour in stones:
            grid = grid.with_stone(grid.point(cell), colour)
        forbidden = renju.fouls(grid)
        assert engine.allowed(BLACK) == [grid.cell(it) for it in grid.vacant() if it not in forbidden]
        fouls += len(forbidden)
    assert fouls > 1000


def test_a_search_leaves_the_board_as_it_found_it(kernel):
    position = list(crowded({"size": 9, "rule": "renju"}, Random(1)))[20]
    state = engine_at(position.options, position.moves).state
    fields = ("cells", "lines", "shapes", "threats")
    before = [np.array(getattr(state, name)).tolist() for name in fields], state.hash
    thought_in(position, nodes=500)
    assert ([np.array(getattr(state, name)).tolist() for name in fields], state.hash) == before


@pytest.mark.parametrize("options", RULES, ids=str)
@pytest.mark.system
def test_every_proof_agrees_with_exhaustive_search_of_an_ending(compiled, options):
    @cache
    def value(position):
        values = (
            1 if after.line else 0 if after.outcome() else -value(replace(after, moves=()))
            for _cell, after in successors(position)
        )
        return max(values)

    proofs, rng = 0, Random(3)
    for _game in range(40):
        # Only the last few cells are left, and the stones are dealt so that nobody wins at once.
        position = Options(**options).start()
        for cell in rng.sample(Cell.grid(position.options.size), position.options.size**2) * 3:
            if position.placed == position.options.size**2 - 7:
                break
            try:
                after = play(position, str(cell))
            except Refusal:
                continue
            position = position if after.outcome() else after
        if position.placed < position.options.size**2 - 7:
            continue
        score = thought_in(position).score
        assert (score >= WON) - (score <= -WON) == value(position), position.moves
        proofs += abs(score) >= WON
    assert proofs


def test_a_win_by_fours_is_seen_with_hardly_any_search(kernel):
    position, _at = game("""
        . . . . . . . O .
        . . . . . . X . .
        . . . . . X . . .
        . . . . . . . . .
        . . . . . . . . .
        O X X X . . . . .
        . . . . X . . . .
        . . . . X . . . .
        . . . . O . . . .
    """)
    assert thought_in(position, nodes=300).score >= WON


def test_threat_search_finds_a_win_that_needs_threes(kernel):
    position, _at = game(
        """
        X . X
        . X .
        . . X
    """,
        corner="g7",
    )
    engine = engine_at(position.options, position.moves)
    assert engine.win_by_threats(position.colour, math.inf, 3000).score >= WON
    assert engine.win_by_threats(1 - position.colour, math.inf, 3000) is None


def test_in_renju_white_wins_by_a_four_that_black_may_not_block(kernel):
    picture = """
        . . . . . . . X .
        . . . . . . . X .
        . . . . . X X b .
        . . . . . . a . .
        . . . . . O . . .
        . . . . O . . . .
        . . . O . . . . .
        . . X . . . . . .
    """
    position, at = game(picture, colour=1, rule="renju")
    assert thought_in(position, nodes=300)[:2] == (Cell.named(at["a"][0]), WIN - 3)
    assert view(play(position, at["a"][0])).forbidden == at["b"]


def test_in_caro_a_four_can_be_answered_beyond_its_end(kernel):
    position, at = game(". . X X X X . .", colour=1, rule="caro")
    assert thought_in(position, nodes=200).score == -(WIN - 2)
    position, at = game("O X X X X a b", colour=1, rule="caro")
    engine = engine_at(position.options, position.moves)
    far_end = [Cell.named(at["b"][0])]
    assert engine.search(1, math.inf, SearchLimits(nodes=20), among=far_end).score > -(WIN - 2)

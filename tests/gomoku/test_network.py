"""The numpy and compiled forms of the network, and its training."""

import math
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from gomoku.computer import compiler, patterns, weights
from gomoku.computer.engine import Engine, SearchLimits
from gomoku.computer.kernel import evaluation, policy
from gomoku.computer.kernel import state as k
from gomoku.computer.memory import Variant, point_at
from gomoku.grid import BLACK, WHITE
from lobby.notation import Cell

pytestmark = pytest.mark.system

VARIANTS = [
    Variant(15, 5),
    Variant(20, 5),
    Variant(15, 5, is_exact=True),
    Variant(15, 5, is_caro=True),
    Variant(15, 5, is_renju=True),
    Variant(6, 4),
]


def scattered(size, rng):
    """Return random stones that are close enough to make shapes, often beside an edge."""
    side = min(size, 9)
    left, bottom = (rng.choice([0, (size - side) // 2, size - side]) for _axis in "xy")
    cells = rng.sample(Cell.grid(side), rng.randint(0, 14))
    return [(Cell(left + x, bottom + y), number % 2) for number, (x, y) in enumerate(cells)]


def score(engine, stones, colour):
    engine.set_up(stones)
    return engine.kernel.run_network(engine.state, colour)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_both_forms_give_the_same_evaluation_and_policy(compiled, variant):
    plain, fast, rng = Engine(variant, compiler.PLAIN), Engine(variant, compiled), Random(0)
    scores = set()
    for _board in range(40):
        stones, colour = scattered(variant.size, rng), rng.randrange(2)
        scores.add(expected := score(plain, stones, colour))
        assert score(fast, stones, colour) == pytest.approx(expected, abs=1)
        count = plain.state.input_count
        features = fast.state.features.reshape(k.LAYERS, -1, k.WIDTH)[-1, :count]
        logits = features @ fast.state.summary.reshape(-1, k.WIDTH)[k.QUERY]
        assert logits.tolist() == pytest.approx(plain.state.point_logits[:count].tolist(), abs=0.001)
    assert len(scores) > 20


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_a_turned_or_mirrored_position_has_the_same_evaluation(kernel, variant):
    engine, rng, last = Engine(variant, kernel), Random(1), variant.size - 1
    for _board in range(20):
        stones = scattered(variant.size, rng)
        turned = [(Cell(last - y, x), colour) for (x, y), colour in stones]
        mirrored = [(Cell(y, x), colour) for (x, y), colour in stones]
        scores = [score(engine, it, BLACK) for it in (stones, turned, mirrored)]
        assert max(scores) - min(scores) <= 1


def test_only_in_renju_does_it_matter_which_colour_has_the_stones(kernel):
    stones = [(Cell.named(name), number % 2) for number, name in enumerate(["h8", "h9", "i9", "f6"])]
    exchanged = [(cell, 1 - colour) for cell, colour in stones]
    exact, renju = (
        Engine(Variant(15, 5, is_exact=True), kernel),
        Engine(Variant(15, 5, is_renju=True), kernel),
    )
    assert score(exact, stones, BLACK) == score(exact, exchanged, WHITE)
    assert score(renju, stones, BLACK) < score(renju, exchanged, WHITE)


def test_each_rule_has_weights_of_its_own():
    heads = {weights.tables(weights.read(), network)["head"].tobytes() for network in weights.NETWORKS}
    assert len(heads) == len(weights.NETWORKS)
    assert {network for variant in VARIANTS for network in variant.networks} == set(weights.NETWORKS)


def test_there_is_room_for_every_neighbourhood():
    assert patterns.neighbourhoods().max() + 1 == k.NEIGHBOURHOODS


def test_the_policy_does_not_use_what_the_network_computed_for_another_position():
    engine, rng = Engine(Variant(15, 5), compiler.PLAIN), Random(5)
    state, stones = engine.state, scattered(15, rng)

    def ranking():
        end = policy.list_free_moves(state, BLACK, 0, 0)
        return policy.rank(state, BLACK, 0, 0, end), state.moves[:end].tolist()

    engine.set_up(stones)
    first = evaluation.evaluate(state, BLACK), ranking()
    score(engine, stones[:2], WHITE)
    engine.set_up(stones)
    assert (evaluation.evaluate(state, BLACK), ranking()) == first
    assert len(first[1][1]) > 20


def test_training_reads_the_same_terms_of_a_logit_as_the_search(compiled):
    from benchmarks.gomoku_train import gradients

    engine = Engine(Variant(15, 5), compiler.PLAIN)
    engine.set_up([(Cell.named(name), number % 2) for number, name in enumerate(["h8", "h9", "i9", "f6"])])
    state, last_points = engine.state, [point_at(*cell) for cell, _colour in engine.stones[:-3:-1]]
    for is_defending in (0, 1):
        end = policy.list_free_moves(state, BLACK, 0, 0)
        policy.rank(state, BLACK, is_defending, 0, end)
        ranked = {move % k.POINTS: move // k.POINTS for move in state.moves[:end]}
        header = SimpleNamespace(is_defending=is_defending, last_points=last_points)
        assert state.input_count > 20
        for number in range(state.input_count):
            ours, theirs, last, before = gradients.logit_rows.py_func(state, header, number)
            nats = state.point_logits[number] + state.pattern_logits[ours] + state.pattern_logits[theirs]
            nats += state.distance_logits[last] + state.distance_logits[before]
            assert ranked[state.input_points[number]] == int(nats * k.NAT)


@pytest.fixture(scope="module")
def games(compiled):
    from benchmarks.gomoku_train import positions, self_play

    engine, rng = Engine(Variant(15, 5, is_renju=True), compiled), Random(0)
    return positions.join(
        [positions.of_game(engine, self_play.play(engine, rng, 100)) for _game in range(40)]
    )


def test_backpropagation_gives_the_slope_of_the_loss(games):
    from benchmarks.gomoku_train import fitting, gradients, positions

    learnt = fitting.first_weights(np.random.default_rng(0))
    model, headers = fitting.Model(learnt, games), games.headers
    is_usable = (headers["network"] == headers["network"][0]) & (headers["best"] != positions.NO_MOVE)
    batch = np.flatnonzero(is_usable)[:200]

    def loss():
        value, moves = model.backpropagate(batch)[1]
        return len(batch) * (gradients.VALUE_WEIGHT * value + moves)

    for name, gradient in model.backpropagate(batch)[0].items():
        slope, values = np.linalg.norm(gradient), learnt[f"shared.{name}"]
        step = 0.002 * gradient / slope
        values += step
        above = loss()
        values -= 2 * step
        assert (above - loss()) / 0.004 == pytest.approx(slope, rel=0.02), name
        values += step


def test_training_from_nothing_learns_the_games_and_the_engine_can_use_the_result(compiled, games, tmp_path):
    from benchmarks.gomoku_train import __main__, fitting

    learnt = fitting.first_weights(np.random.default_rng(0))
    batch = np.flatnonzero(games.headers["network"] == games.headers["network"][0])[:200]
    before = fitting.Model(learnt, games).backpropagate(batch)[1]
    fitting.fit(learnt, games, epochs=60, top_rate=0.01)
    __main__.save(learnt, tmp_path / "weights.npz")
    saved = weights.read(tmp_path / "weights.npz")
    assert (np.array(fitting.Model(saved, games).backpropagate(batch)[1]) < 0.8 * np.array(before)).all()
    engine = Engine(Variant(15, 5), compiled, saved)
    engine.set_up([(Cell(x, 7), BLACK) for x in (6, 7, 8)])
    assert engine.search(WHITE, math.inf, SearchLimits(nodes=500)).cell in (Cell(5, 7), Cell(9, 7))

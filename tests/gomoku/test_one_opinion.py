"""Hints, the analysis board, reviews and retried mistakes all read one evaluation of a position."""

import asyncio
from itertools import pairwise
from types import SimpleNamespace

import pytest

from gomoku.computer import compiler, ranking
from gomoku.lines import find_lines
from gomoku.rules import Options, position_after
from lobby import services
from lobby.actions.evaluations import store_evaluation
from lobby.analysis import Evaluation, Line
from lobby.contrib.puzzles import mistakes
from lobby.games import kinds
from lobby.jobs import computer, retention
from lobby.models import Player, PositionEvaluation
from lobby.play import evaluations, snapshots
from lobby.rules import Judgement
from tests.support.api import Caller, accepted
from tests.support.reviews import complete_review

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("compiled"), pytest.mark.system]

HARD_FOR_WHITE = "g8 f9 g7 h8 e9 g9 f10"
LONG_GAME = (
    "h8 h10 i9 j10 g9 i7 g10 g8 f9 h9 f7 e8 d8 f6 f10 f11 e9 c7 c9 d9 d10 e11 c11 b12 c10 e10 c12 c8 c13"
)
OPEN_THREE = "h8 i9 i8 h9 j8 a1 k8 a3 l8"


@pytest.fixture(autouse=True)
def engines_run_here(monkeypatch):
    monkeypatch.setattr(services, "run_engine", lambda job, **owner: job())


@pytest.fixture
def ann():
    return Caller("Ann")


def analyse(caller, moves, effort=1, **options):
    body = {"kind": "gomoku", "options": options, "moves": moves.split(), "effort": effort}
    return accepted(caller.post("analysis", body))


def advice(caller, moves):
    return analyse(caller, moves)["lines"][0]["move"]


def played_out(caller, moves):
    """Return these moves, followed by the advice for both sides until the game ends."""
    while lines := analyse(caller, moves)["lines"]:
        moves += " " + " ".join(lines[0]["line"] if lines[0]["wins_in"] else lines[0]["line"][:1])
    return moves


def finished(white, moves):
    black = Caller("Bob")
    game = black.create("gomoku", first="creator")
    white.join(game)
    for number, move in enumerate(moves.split()):
        state = (black, white)[number % 2].do(game, "move", move=move)
    if state["status"] == "active":
        white.do(game, "resign")
    return game


def review(caller, game):
    path = f"games/{game['id']}/review"
    if caller.get(path).status_code == 202:
        complete_review(game["id"])
    return accepted(caller.get(path))


def hint(monkeypatch, caller, moves):
    """Return the hint as the scheduler computes it, with its threads and workers replaced by plain calls."""

    async def here(work, *args):
        return work(*args)

    async def result_of(job):
        return job()

    monkeypatch.setattr(computer, "threads", SimpleNamespace(run=here, run_write=here))
    monkeypatch.setattr(computer, "shared_pool", lambda: SimpleNamespace(submit=lambda job, owner: job))
    monkeypatch.setattr(computer, "asyncio", SimpleNamespace(wrap_future=result_of, Event=asyncio.Event))
    snapshot = snapshots.load(caller.create("gomoku", opponent="computer")["id"])
    position = position_after(Options(), moves.split())
    asked = SimpleNamespace(kind=snapshot.kind, options=Options(), game=snapshot.game, position=position)
    with pytest.raises(StopIteration) as stop:
        computer.EngineRunner()._advise(asked, position.to_act()[0]).send(None)
    return stop.value.value


def row_of(moves):
    key = evaluations.key_of(kinds["gomoku"], Options(), position_after(Options(), moves.split()))
    return PositionEvaluation.objects.get(pk=key)


def faults(moves):
    return {number for number, it in enumerate(moves, 1) if it["verdict"] in {"mistake", "blunder"}}


def winner_after(moves):
    outcome = position_after(Options(), moves).outcome()
    return outcome and outcome.winner


@pytest.mark.parametrize("moves", ["h8 i9 i8", "h8 i9 i8 h9 j8 a1", "h8 g8 i8 h9 j8 i10 k8"])
def test_the_hint_is_the_boards_first_move_whichever_is_asked_first(monkeypatch, ann, moves):
    on_the_board = advice(ann, moves)
    PositionEvaluation.objects.all().delete()
    assert hint(monkeypatch, ann, moves) == on_the_board == advice(ann, moves)


@pytest.mark.parametrize("start", [HARD_FOR_WHITE, f"{HARD_FOR_WHITE} d8 h10"])
def test_a_game_lost_on_the_sites_advice_blames_no_advised_move(ann, start):
    moves = played_out(ann, start)
    judged = review(ann, finished(ann, moves))["moves"]
    assert winner_after(moves.split()) == 0
    assert all(number <= len(start.split()) for number in faults(judged))


def test_the_review_does_not_fault_the_boards_first_move_and_names_only_first_moves(ann):
    moves = LONG_GAME.split()
    assert advice(ann, " ".join(moves[:5])) == moves[5] == "i7"
    judged = review(ann, finished(ann, LONG_GAME))["moves"]
    assert 6 not in faults(judged)
    for number in faults(judged):
        assert judged[number - 1]["best"] == advice(ann, " ".join(moves[: number - 1]))


def test_a_retried_move_is_judged_as_the_review_of_a_game_with_it_is(ann):
    game, player = finished(ann, f"{HARD_FOR_WHITE} e7"), Player.objects.get(pk=ann.id)
    info = services.read_game(game["id"], player)
    mistake = mistakes.Mistake(info, 7, Judgement("blunder", "d8"), had_win=False)
    assert mistakes.submit(mistake, "e8", player, None).fault == "losing"
    moves = played_out(ann, f"{HARD_FOR_WHITE} e8")
    assert review(ann, finished(ann, moves))["moves"][7]["standing"] == 1
    retried = mistakes.submit(mistake, "e8", player, None)
    assert retried.fault == "losing"
    assert winner_after([*HARD_FOR_WHITE.split(), "e8", *retried.line]) == 0
    solution = mistakes.solution(mistake, player, None)
    assert solution == advice(ann, HARD_FOR_WHITE)
    assert mistakes.submit(mistake, solution, player, None).fault is None


def test_a_blunder_comes_with_the_win_that_it_allows(ann):
    moves, judged = OPEN_THREE.split(), review(ann, finished(ann, OPEN_THREE))["moves"]
    decided = [(number, it) for number, it in enumerate(judged, 1) if abs(it["standing"]) == 1]
    assert "blunder" in [it["verdict"] for _number, it in decided]
    assert all(winner_after(moves[:number] + it["line"]) == (it["standing"] < 0) for number, it in decided)


def test_a_hint_from_before_the_engine_was_compiled_is_not_faulted_either(monkeypatch, ann):
    start = "h8 i9 i8 h9"
    with monkeypatch.context() as patch:
        patch.setattr(compiler, "available", lambda: compiler.PLAIN)
        advice(ann, start)
    row = PositionEvaluation.objects.get()
    row.evaluation["advised"] = ["a1"]
    row.save()
    judged = review(ann, finished(ann, f"{start} a1"))["moves"][-1]
    assert (judged["verdict"], judged["best"]) == ("good", "a1")
    assert analyse(ann, start)["nodes"] > 10_000
    assert review(ann, finished(ann, f"{start} a2"))["moves"][-1]["verdict"] in {"mistake", "blunder"}


def test_a_deeper_search_is_kept_and_answers_a_quicker_question_in_any_move_order(ann):
    quick, deep = analyse(ann, "h8 i9 k7 g6"), analyse(ann, "h8 i9 k7 g6", 2)
    assert (quick["effort"], deep["effort"]) == (1, 2)
    assert 2.5 * quick["nodes"] < deep["nodes"] - quick["nodes"] < 7 * quick["nodes"]
    assert analyse(ann, "k7 g6 h8 i9") == deep


@pytest.mark.parametrize("effort", [0, 5, "2", 1.5])
def test_an_effort_is_a_whole_number_from_1_to_4(ann, effort):
    assert ann.post("analysis", {"kind": "gomoku", "moves": [], "effort": effort}).status_code in {400, 422}


def test_a_proof_after_a_move_changes_the_advice_before_it_and_the_answer_says_so(ann):
    start = "h8 i9 k7 g6"
    first = analyse(ann, start)
    move = first["lines"][0]["move"]
    analyse(ann, f"{start} {move}")
    later = row_of(f"{start} {move}")
    later.evaluation["standing"] = -1.0
    later.save()
    second = analyse(ann, start)
    assert (first["changed_from"], second["changed_from"]) == (None, move)
    assert second["lines"][0]["move"] != move


def test_a_review_is_made_again_when_the_engine_comes_to_advise_a_move_that_it_faulted(ann):
    game = finished(ann, "h8 i9 i8 h9 a1")
    before = review(ann, game)
    assert (5 in faults(before["moves"]), before["revised"]) == (True, False)
    row = row_of("h8 i9 i8 h9")
    row.evaluation["advised"].insert(0, "a1")
    row.save()
    after = review(ann, game)
    assert (5 in faults(after["moves"]), after["revised"]) == (False, True)
    assert ann.get(f"games/{game['id']}/review").status_code == 200


def test_of_two_evaluations_made_at_once_the_deeper_is_kept_with_the_advice_of_both():
    for move, nodes in ("h8", 900), ("g7", 100):
        found = Evaluation([Line([move], 0.5)], nodes=nodes, advised=[move])
        store_evaluation(kinds["gomoku"], Options(), Options().start(), found)
    kept = evaluations.from_json(row_of("").evaluation)
    assert (kept.lines[0].move, kept.advised) == ("h8", ["g7", "h8"])


def test_an_evaluation_is_deleted_after_90_days_without_use(ann, clock):
    for moves in "h8 g8 i8 h9 j8 i10 k8 a1", "h8 g8 i8 h9 j8 i10 k8 a2":
        analyse(ann, moves)
    clock.advance(89 * 86400)
    analyse(ann, moves)
    clock.advance(86400)
    retention.purge_everything_else()
    assert list(PositionEvaluation.objects.all()) == [row_of(moves)]


def test_a_long_search_pauses_for_other_jobs_and_goes_on_from_where_it_was(monkeypatch):
    monkeypatch.setattr(ranking, "PAUSE_AFTER", 1)
    position, steps = position_after(Options(), ["h8", "i9", "k7", "g6"]), []
    while not (steps and steps[-1].is_complete):
        steps.append(
            services.evaluate_position(kinds["gomoku"], Options(), position, lambda job: job(), wait=False)
        )
    assert len(steps) > 1
    assert all(before.nodes < after.nodes for before, after in pairwise(steps))
    assert steps[-1].lines[:3] == find_lines(Options(), position)


def test_a_renju_opening_says_which_colour_stands_better_and_ranks_the_fifth_moves(ann):
    free = analyse(ann, "h8 h9 i9 g7", rule="renju")
    found = analyse(ann, "h8 h9 i9 g7", rule="renju", opening="taraguchi10")
    opening, fifths = found["opening"], found["opening"]["fifths"]
    assert (free["opening"], opening["colour"], opening["swap"]) == (None, "black", False)
    assert opening["lead"] == pytest.approx(free["lines"][0]["standing"], abs=0.15)
    assert [it["rank"] for it in fifths] == list(range(1, len(fifths) + 1))
    assert [it["standing"] for it in fifths] == sorted((it["standing"] for it in fifths), reverse=True)
    assert found["lines"][0]["move"].split() == ["offer", *(it["move"] for it in fifths[:10])]


@pytest.mark.parametrize("opening", ["taraguchi10", "soosyrv8"])
def test_white_is_told_to_swap_after_a_winning_opening_for_black(ann, opening):
    found = analyse(ann, "h8 h9 i9", rule="renju", opening=opening)
    assert (found["opening"]["colour"], found["opening"]["swap"]) == ("black", True)
    assert found["lines"][0]["move"] == "swap"

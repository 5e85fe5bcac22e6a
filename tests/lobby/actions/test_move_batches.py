"""A move that is stored in a batch is as safe as a move that is stored alone."""

import pytest

from lobby.actions.move_batches import MoveRequest, play_batch
from lobby.models import Game, Player
from lobby.play import downtime, snapshots
from tests.support.api import queries_of
from tests.support.matches import ENDLESS

BLITZ = {"initial": 60, "increment": 1}


def request(game, caller, move, turn=None):
    return MoveRequest(snapshots.load(game["id"]), Player.objects.get(pk=caller.id), move, turn)


def stored(requests):
    return [snapshot is not None for snapshot in play_batch(requests)]


@pytest.mark.parametrize(("games", "made"), [(1, 2), (1, 100), (8, 2)])
def test_a_batch_is_three_statements(start, ann, games, made):
    started = [start(ENDLESS[:made], options={"size": 20}, time_control=BLITZ) for _game in range(games)]
    requests = [request(game, ann, ENDLESS[made]) for game in started]
    downtime.beat()
    downtime.refund_pending()
    statements = queries_of(lambda: play_batch(requests))
    assert [sql.split("times: ")[-1].split()[0] for sql in statements] == ["SELECT", "INSERT", "UPDATE"]
    assert {len(ann.state(game)["view"]["moves"]) for game in started} == {made + 1}


def test_a_batch_stores_what_a_single_move_does(start, ann, clock):
    alone, batched = (start("h8 i9", time_control=BLITZ) for _game in range(2))
    clock.advance(7)
    ann.do(alone, "move", move="a1")
    (result,) = play_batch([request(batched, ann, "A1")])
    one, other = Game.objects.values()
    assert {**one, "id": ""} == {**other, "id": ""}
    fresh = snapshots.load(batched["id"])
    assert (result.moves, result.turns, result.position) == (fresh.moves, fresh.turns, fresh.position)
    assert result.game.version == fresh.game.version


def test_a_refused_or_conflicting_move_does_not_fail_the_others(start, ann, bob, eve):
    games = [start("h8 i9") for _game in range(6)]
    requests = [
        request(games[0], ann, "h8"),
        request(games[1], bob, "a1"),
        request(games[2], eve, "a1"),
        request(games[3], ann, "a1"),
        request(games[4], ann, "a1"),
        request(games[5], ann, "a1"),
        request(games[5], ann, "b1"),
    ]
    ann.do(games[3], "move", move="c1")
    Game.objects.filter(pk=games[4]["id"]).delete()
    assert stored(requests) == [False, False, False, False, False, True, False]
    assert ann.state(games[3])["view"]["moves"] == ["h8", "i9", "c1"]
    assert ann.state(games[5])["view"]["moves"] == ["h8", "i9", "a1"]
    assert not Game.objects.filter(pk=games[4]["id"]).exists()
    assert all(len(it.cached.moves) == 2 for it in requests)


def test_a_late_move_is_not_stored_whatever_the_cache_says(start, ann, clock):
    late = request(start("h8 i9", time_control={"per_move": 1}), ann, "b1")
    clock.advance(1)
    assert stored([late]) == [False]


def test_an_ending_an_answer_to_an_offer_and_a_fleet_are_made_alone(start, ann, bob):
    won, offered = start("a1 a2 b1 b2 c1 c2 d1 d2"), start("h8 i9")
    bob.do(offered, "offer_draw")
    placing, shooting = (start(moves, "battleship", options={"fleet": [1]}) for moves in ("", "a1 a1"))
    games = {"e1": won, "a1": offered, "b1": placing, "c1": shooting}
    assert stored([request(game, ann, move) for move, game in games.items()]) == [False, False, False, True]

"""The computer's work on a real server: moves, hints and reviews, and workers that are lost."""

from contextlib import suppress

import psutil

from tests.support.servers import eventually, frame_where


def test_a_review_names_the_take_that_threw_the_game_away(site):
    ann, bob = site.player(), site.player()
    game = ann.join(bob.create("nim", options={"piles": [8], "max_take": 3}))
    for player, move in [(ann, "1"), (bob, "2"), (ann, "3"), (bob, "1")]:
        player.act(game, "move", move=move).raise_for_status()
    path = f"games/{game['id']}/review"
    moves = eventually(lambda: ann.call("GET", path).json().get("moves"), within=60)
    assert [move["verdict"] == "blunder" for move in moves] == [True, False, False, False]
    assert moves[0]["best"] == "3"
    assert [move["lost"] for move in moves] == [False, False, True, False]


def test_a_hint_arrives_on_the_socket(site):
    ann = site.player()
    game = ann.create("nim", options={"piles": [8], "max_take": 3}, opponent="computer")
    with ann.socket(game) as socket:
        ann.act(game, "hint")
        assert frame_where(socket, lambda frame: frame["hint"])["hint"] == "3"


def test_a_game_goes_on_when_the_workers_are_killed_in_mid_thought(site):
    ann = site.player()
    game = ann.create("gomoku", opponent="computer", level="best", time_control={"per_move": 600})
    for _turn in range(2):
        move = next(it for it in ("a1", "o15", "a15") if it not in ann.state(game)["view"]["moves"])
        made = len(ann.act(game, "move", move=move).raise_for_status().json()["view"]["moves"])
        for child in psutil.Process(site.process.pid).children():
            # A worker that was killed while idle is not reaped until it is next needed.
            with suppress(psutil.NoSuchProcess):
                if "spawn_main" in " ".join(child.cmdline()):
                    child.kill()
        eventually(lambda made=made: len(ann.state(game)["view"]["moves"]) > made, within=60)

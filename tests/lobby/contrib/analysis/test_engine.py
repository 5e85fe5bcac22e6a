"""What the board's page says of the engine's evaluation, and playing on against the computer."""

import re
from dataclasses import replace

import pytest
from django.test import Client

from lobby import services
from lobby.analysis import Evaluation, Line
from lobby.contrib.analysis import engine
from lobby.models import Game
from lobby.play import snapshots
from tests.support.api import WON, Caller

from .pages import Page

pytestmark = pytest.mark.django_db
TARAGUCHI = '{"rule":"renju","opening":"taraguchi10"}'
QUIET = Evaluation([Line(["g7", "g8"], 0.2)], 0.2, effort=1, picked=["g7"], nodes=12_000, depth=7)


@pytest.fixture(autouse=True)
def engines_run_here(monkeypatch):
    monkeypatch.setattr(services, "run_engine", lambda job, **owner: job())


@pytest.fixture
def shown(monkeypatch):
    """Give a function that opens the analysis board with an engine that returns a fixed evaluation."""

    def show(evaluation, moves="h8,i9", **query):
        monkeypatch.setattr(engine, "evaluate", lambda *args, **kwargs: evaluation)
        return Page(moves=moves, engine="1", **query)

    return show


def progress(page):
    return page.text('<div id="progress">(.*?)</small>')


def nodes(page):
    return int(re.search(r"searched: ([\d,]+)", progress(page))[1].replace(",", ""))


def ranks(page):
    return [int(it) for it in re.findall(r'<g class="rank".*?<text>(\d+)', page.html, re.DOTALL)]


def test_the_engine_thinks_longer_and_the_position_keeps_the_result():
    page = Page(moves="h8,i9", engine="1")
    first = nodes(page)
    assert progress(page).startswith("Effort 1 of 4")
    assert progress(page.press(effort=page.text('name="effort" value="(.)"'))).startswith("Effort 2 of 4")
    assert nodes(Page(moves="h8,i9", engine="1")) == nodes(page) > first


def test_only_an_engine_with_more_to_find_offers_to_think_longer(shown):
    assert "Think longer" not in Page("/analysis/nim/", engine="1").html
    assert "Think longer" in shown(QUIET).html
    assert "Think longer" not in shown(replace(QUIET, effort=4)).html


@pytest.mark.parametrize(("picked", "parts"), [(["g7"], {"board", "engine"}), ([], {"progress"})])
def test_a_search_under_way_shows_its_progress_and_no_move_that_is_not_advice(shown, picked, parts):
    answer = shown(replace(QUIET, picked=picked, is_complete=False)).ask(do="search", effort="3")
    assert (set(answer["parts"]), answer["is_complete"]) == (parts, False)
    words = " ".join("".join(answer["parts"].values()).split())
    assert "Positions searched: 12,000 · About 7 moves deep" in words


def test_a_refused_longer_search_leaves_the_lines_on_the_page(monkeypatch):
    def refuse(*args, **kwargs):
        raise services.not_allowed("Not now.")

    page = Page(moves="h8")
    monkeypatch.setattr(engine, "evaluate", refuse)
    assert page.ask(do="search", engine="1", effort="2") == {"refusal": "Not now."}


def test_a_slower_verdict_that_changes_an_earlier_one_says_so(shown):
    lines = [Line(["g7"], 0.1), Line(["f6"], -1.0, earlier=0.3)]
    assert shown(replace(QUIET, lines=lines, advised=["f6", "g7"])).text('id="changes".*?>(.*?)</div>') == (
        "A longer search prefers g7. A quicker one put f6 first."
        "A longer search changed the verdict on f6 from +30 to −100."
    )
    assert "A longer search" not in shown(QUIET).html


def test_a_forced_win_is_claimed_only_with_a_proof_and_shows_its_line(shown):
    lost = Page(moves="h8,a1,i8,a3,j8,a5,k8", engine="1")
    line = lost.text("The winning line</summary>(.*?)</details>").split(", ")
    assert lost.verdict == "Black wins by force."
    assert lost.press(line="\n".join(line)).headline == "Black wins"
    unproven = replace(QUIET, lines=[Line(["g7", "g8"], -1.0)], standing=-0.99)
    assert shown(unproven).verdict == "White is almost sure to win."


def test_a_winning_line_may_hold_moves_that_are_not_stones(shown):
    won = replace(QUIET, lines=[Line(["g7", "swap", "g8", "pass", "g9"], 1.0, 3)], standing=1.0)
    assert len(re.findall("<rect x=", shown(won).html)) == 2


def test_symmetric_fifth_moves_share_a_rank_and_a_worse_colour_is_told_to_swap(shown):
    opening = {"colour": "white", "lead": 0.05, "swap": True, "fifths": [("g9", 0.1), ("h11", -0.2)]}
    page = shown(replace(QUIET, opening=opening), "h8,h9,h10,h7", options=TARAGUCHI)
    assert page.verdict == "The colours are about level, with White just ahead. Player 1 should swap."
    # The stones are on two grids: one to place a stone, and one to offer ten.
    assert ranks(page) == [1, 1, 2] * 2


@pytest.mark.parametrize(
    ("path", "query", "moves", "seat"),
    [
        ("gomoku", {"moves": "h8,i9,h9", "branch": "1,g7,g8,f6", "at": "5"}, "h8 g7 g8", 1),
        ("gomoku", {"moves": "setup black h8 i8 white a1 next white,a2"}, "h8 a1 i8 a2", 0),
        ("gomoku", {"options": TARAGUCHI, "moves": "h8,swap"}, "h8 swap", 0),
        ("nim", {"options": '{"piles":[3,5],"max_take":5}', "moves": "2:2"}, "2:2", 1),
    ],
)
def test_the_computer_is_played_from_the_position_shown(path, query, moves, seat):
    page = Page(f"/analysis/{path}/", **query).do("play", level="easy")
    game = snapshots.load(Game.objects.get().pk)
    assert page.address == game.game.get_absolute_url()
    assert (" ".join(it.move for it in game.moves), game.game.level) == (moves, "easy")
    assert (game.game.to_act, game.computer_seat) == ([seat], 1 - seat)


@pytest.mark.parametrize(
    ("moves", "level", "words"),
    [
        (",".join(WON.split()), "easy", "from before the end"),
        ("setup black h8 i8 j8 next black", "easy", "as many stones"),
        ("h8", "nobody", "must be one of"),
    ],
)
def test_a_game_that_cannot_start_is_explained_and_the_board_stays(moves, level, words):
    page = Page(moves=moves)
    before = page.moves
    assert words in page.do("play", level=level).refusal
    assert (page.moves, Game.objects.count()) == (before, 0)


def test_the_computer_does_not_play_on_from_ones_own_game_against_a_person():
    client, game = Client(), Caller().create()
    client.post(f"/gomoku/{game['id']}/", {"action": "join"})
    client.post(f"/gomoku/{game['id']}/", {"action": "move", "move": "b3"})
    assert Page(client=client, moves="b3").do("play").refusal.startswith("This position stands in a game")


@pytest.mark.parametrize(("mover", "lost"), [(0, -1.0), (1, 1.0)])
def test_a_move_that_only_a_review_asked_about_is_listed_after_the_engines_own(mover, lost):
    advice, played = Line(["g7"], 0.0), Line(["o1", "a1"], 0.99 * lost)
    quick, slow = Line(["b1", "a1"], lost), Line(["c1", "a1", "a2", "a3"], lost)
    found = Evaluation([advice, played, quick, slow], picked=["g7", "b1", "c1"])
    assert engine.shown_lines(found, mover) == [advice, slow, quick]
    assert engine.shown_lines(replace(found, picked=["g7", "b1"]), mover) == [advice, quick, played]

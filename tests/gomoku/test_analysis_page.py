"""The pages of the analysis board, a review and a retried mistake, with the compiled engine."""

import re

import pytest

from lobby import services
from lobby.actions import reviews
from lobby.models import Player
from lobby.play import snapshots
from tests.lobby.contrib.analysis.pages import Page
from tests.support.reviews import complete_review

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("compiled"), pytest.mark.system]


@pytest.fixture(autouse=True)
def engines_run_here(monkeypatch):
    monkeypatch.setattr(services, "run_engine", lambda job, **owner: job())


def test_a_renju_opening_names_the_better_colour_and_ranks_the_fifth_moves():
    page = Page(options='{"rule":"renju","opening":"taraguchi10"}', moves="h8,h9,i9,g7", engine="1")
    assert page.verdict == "Black stands much better. Player 1 should not swap."
    listed = re.findall(r"<li><b>(\w+)</b>", page.html)
    ranks = {int(it) for it in re.findall(r'<g class="rank".*?<text>(\d+)', page.html, re.DOTALL)}
    assert len(listed) >= 10
    assert ranks == set(range(1, len(listed) + 1))
    assert 'name="offer_argument"' in page.html


def test_the_review_the_board_and_a_retry_name_the_same_defence_and_show_the_win(client):
    moves = ["h8", "i9", "i8", "h9", "j8", "a1", "k8", "a3", "l8"]
    replay = client.post("/records/", {"text": " ".join(moves)})["Location"]
    game_id = replay.split("/")[2]
    reviews.ask_for_review(snapshots.load(game_id), Player.objects.get())
    complete_review(game_id)
    review = Page(replay, client, move=6)
    defence = review.text(r"The green ring marks (\w+)")
    win = review.text("play out the win:(.*?)</p>").split()
    assert Page(moves=",".join([*moves[:6], *win])).headline == "Black wins"
    assert Page(moves=",".join(moves[:5]), engine="1").text('data-line="A">A</i> <b>(.*?)</b>') == defence
    retry = f"/puzzles/mistakes/{game_id}/6/"
    assert "Solved!" in client.post(retry, {"move": defence}).text
    assert "The win goes on" in client.post(retry, {"move": "a2"}).text


def test_a_game_with_a_missed_win_and_a_blunder_is_explained_alike_everywhere(client):
    moves = "h8 i9 g8 f8 h7 h6 i8 g7 i5 i6 j6 j8 k7 l8 a1 i7 o1 k9 a4 g5".split()  # noqa: SIM905
    replay = client.post("/records/", {"text": " ".join(moves)})["Location"]
    game_id = replay.split("/")[2]
    reviews.ask_for_review(snapshots.load(game_id), Player.objects.get())
    complete_review(game_id)
    assert "could have won on move" in Page(replay, client).text('id="summary".*?>(.*?)</section>')
    for count in (14, 16):
        board = Page(moves=",".join(moves[:count]), engine="1")
        assert moves[count] not in re.findall(r"</i> <b>(\w+)</b>", board.html)
        numbers = re.findall(r'<text class="(?:black|white)"[^>]*>(\d+)', board.html)
        assert len(numbers) == len(set(numbers))

"""Battleship through the API and the pages: what is refused, and what is kept secret."""

import hashlib
import re

import pytest
from django.test import Client

from lobby.play import snapshots
from lobby.rendering import game_page
from tests.support.api import Caller, refusal

from .games import FLEET, SMALL, on_the_site

pytestmark = pytest.mark.django_db
LAST_TURN = "a1", "a1", "b1", "b1", "f6"


def page_of(game, viewer):
    return "\n".join(
        map(str, game_page.render(snapshots.load(game["id"]), viewer, "http://testserver").parts.values())
    )


def test_the_creator_may_place_while_waiting_but_not_fire():
    creator = Caller()
    game = creator.create("battleship", options=SMALL)
    assert creator.do(game, "move", move=FLEET)["view"]["placed"] == [False, True]
    assert refusal(creator.act(game, "move", move="a1")) == (409, "not_started")
    Caller().join(game)
    assert refusal(creator.act(game, "move", move="a1")) == (409, "not_your_turn")


def test_the_computer_places_at_once_and_plays_medium_unless_asked():
    game = Caller().create("battleship", opponent="computer")
    assert (game["view"]["placed"], game["view"]["fleets"]) == ([False, True], [None, None])
    assert game["terms"]["level"] == "medium"


def test_a_second_fleet_is_refused_and_the_same_one_with_its_turn_changes_nothing():
    game, first, _second = on_the_site()
    before = first.state(game)
    assert refusal(first.act(game, "move", move="c1-d1 a6")) == (422, "bad_fleet")
    assert refusal(first.act(game, "move", move="c1-d1 a6", turn=0)) == (409, "stale_turn")
    assert first.do(game, "move", move="f6 b1-a1", turn=0) == before


def test_the_same_hit_again_is_refused_and_costs_no_turn():
    game, first, _second = on_the_site("a1", "c3")
    before = first.state(game)
    assert refusal(first.act(game, "move", move="a1")) == (422, "already_shot")
    assert first.state(game) == before
    assert (before["to_act"], before["view"]["sunk"]) == ([0], [[], []])


def test_in_the_last_turn_both_are_told_and_seat_0_cannot_lose():
    game, first, second = on_the_site(*LAST_TURN)
    assert all("last turn" in page_of(game, seat) for seat in (0, 1))
    assert refusal(first.act(game, "resign")) == (409, "not_allowed")
    assert second.do(game, "resign")["outcome"]["winner"] == 0


def test_there_is_no_takeback():
    game, first, _second = on_the_site("a1", "c3")
    assert refusal(first.act(game, "offer_takeback")) == (409, "not_allowed")


def test_games_that_differ_only_in_ships_not_yet_hit_give_the_same_bytes(clock):
    def seen(hidden):
        game, first, second = on_the_site("a1", "c3", "e5", fleets=(FLEET, hidden), watchable=True)
        watcher = Caller("Cy")
        texts = [it.get(f"games/{game['id']}").text for it in (first, watcher)]
        texts += [page_of(game, 0), page_of(game, None)]
        own = game["id"], first.id, second.id, *game["view"]["commitments"]
        return [re.sub("|".join(map(re.escape, own)), "", text) for text in texts]

    assert seen("a1-b1 f6") == seen("a1-a2 d2")


def test_the_end_reveals_both_fleets_and_the_salts_that_open_their_commitments():
    game, first, second = on_the_site("a1", fleets=(FLEET, "d2 a2-a1"))
    sealed = first.state(game)["view"]
    assert (sealed["fleets"], sealed["salts"]) == ([FLEET, None], [None, None])
    assert "sha256sum" not in page_of(game, 0)
    view = second.do(game, "resign")["view"]
    assert view["fleets"] == [FLEET, "a1-a2 d2"]
    assert len(set(view["salts"])) == 2
    for salt, fleet, commitment in zip(view["salts"], view["fleets"], sealed["commitments"], strict=True):
        assert re.fullmatch("[0-9a-f]{32}", salt)
        assert hashlib.sha256(f"{salt}:{fleet}".encode()).hexdigest() == commitment
        assert f"printf %s '{salt}:{fleet}' | sha256sum" in page_of(game, 0)


def test_every_cell_of_both_seas_is_labelled():
    game, _first, _second = on_the_site("f6", "a1", options=SMALL | {"touching": False})
    labels = re.findall(r'aria-label="([a-f][1-6](?:, [^"]*)?)"', page_of(game, 0))
    assert len(labels) == 2 * 36
    assert {"f6, sunk, last shot", "e5, water", "c3"} <= set(labels[:36])
    assert {"a1, hit, last shot", "b1, ship", "c3, not shot"} <= set(labels[36:])


def test_house_rules_from_the_form_reach_the_game(client):
    asked = {"opponent": "invite", "preset": "custom", "size": "8", "fleet": "3 2", "volley": "again"}
    assert "8×8, 2 ships, apart, a hit fires again" in client.post("/battleship/", asked, follow=True).text


def test_without_javascript_a_random_fleet_is_placed_once_and_only_by_a_player(client):
    path = client.post("/battleship/", {"opponent": "invite", "preset": "quick"})["Location"]
    stranger = Client()
    assert stranger.get(f"{path}random/").status_code == stranger.post(f"{path}random/").status_code == 403
    placed = []
    for number in range(2):
        assert client.post(f"{path}random/", {"press": number})["Location"] == path
        placed.append(snapshots.load(path.split("/")[2]).moves)
    assert (len(placed[0]), placed[0]) == (1, placed[1])

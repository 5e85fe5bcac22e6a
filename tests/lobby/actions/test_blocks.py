"""Nothing that a blocked player writes reaches whoever blocked them."""

import pytest

from lobby import services
from lobby.models import Player
from tests.support.api import WON, accepted
from tests.support.browsers import Browser, path_of


def chat_of(caller, game):
    return [line["text"] for line in caller.state(game)["chat"]]


def block(caller, other):
    assert caller.client.put(f"/api/v1/blocks/{other.id}").status_code == 204


@pytest.mark.parametrize("place", ["profile", "game"])
def test_a_block_hides_the_chat_of_every_game_between_the_two(start, ann, bob, place):
    games = [start(), start(kind="nim"), start(WON)]
    block(ann, bob) if place == "profile" else ann.do(games[0], "block")
    for game in games:
        assert ann.state(game)["version"] > game["version"], "open pages are not sent the change"
        bob.do(game, "chat", text="Boo")
        ann.do(game, "chat", text="Hi")
        ann.do(game, "unmute")
        assert (chat_of(ann, game), chat_of(bob, game)) == (["Hi"], ["Boo", "Hi"])


def test_unblocking_shows_the_chat_again(start, ann, bob):
    game = ann.do(start(), "block")
    blocked = bob.do(game, "chat", text="Sorry")
    ann.client.delete(f"/api/v1/blocks/{bob.id}")
    assert ann.state(game)["version"] > blocked["version"]
    assert chat_of(ann, game) == ["Sorry"]


def test_a_block_holds_in_a_game_that_an_event_starts_later(ann, bob):
    block(ann, bob)
    players = [Player.objects.get(pk=it.id) for it in (ann, bob)]
    game = {"id": services.start_game("nim", players).pk}
    bob.do(game, "chat", text="Boo")
    assert chat_of(ann, game) == []


def test_a_block_from_the_profile_ends_an_offer_of_a_rematch(start, ann, bob):
    game = bob.do(start(WON), "offer_rematch")
    block(ann, bob)
    assert ann.state(game)["offer"] is None


def test_the_lobby_hides_a_blocked_players_invitation(ann, bob):
    zoe, yan = Browser("Zoe"), Browser("Yan")
    game = bob.create(message="Zoe is a fool")
    zoe.submit(f"/players/{bob.id}/", action="block")
    block(ann, bob)
    for path in ["/", "/games/open/"]:
        assert "a fool" not in zoe.read(path)
        assert "a fool" in yan.read(path)
    assert (ann.listed(), bob.listed()) == ([], [game["id"]])
    assert accepted(bob.get("games"))["games"][0]["message"] == "Zoe is a fool"


def test_the_chat_says_that_the_opponent_is_blocked_and_offers_no_unmuting(bob):
    zoe = Browser("Zoe")
    game = zoe.join(bob.create())
    zoe.submit(f"/players/{bob.id}/", action="block")
    page = zoe.read(path_of(game))
    assert "You have blocked this player" in page
    assert 'value="mute"' not in page

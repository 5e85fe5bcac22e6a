"""What the players of a tournament may write to each other."""

import pytest
from django.db import transaction
from django.test import Client
from django.utils import timezone

from lobby.actions.creating import create_rematch
from lobby.contrib.tournaments.models import Tournament
from lobby.models import Game
from lobby.play import snapshots
from tests.support.api import Caller, accepted, refusal

from .conftest import TERMS
from .pages import browser_of, page_of, words
from .test_pages import create

NOT_ALLOWED = (409, "not_allowed")


def say(event, game, text):
    return event.seated(game)[0].act({"id": game.pk}, "chat", text=text)


def test_its_games_keep_to_set_phrases_and_so_does_the_next_tournament(evening):
    event = evening(2, chat="phrases")
    event.do("start")
    (game,) = event.games()
    assert refusal(say(event, game, "Anything")) == NOT_ALLOWED
    accepted(say(event, game, accepted(event.organiser.get("phrases"))["phrases"][0]["key"]))
    assert "Set phrases only" in words(Client(), event.url, "#event-heading")
    event.do("end")
    assert event.do("run_again")["chat"] == "phrases"


def test_the_organiser_turns_the_chat_off_in_games_under_way_just_ended_and_to_come(evening):
    event = evening(4, rounds=2)
    assert event.do("start")["chat"] == "free"
    ended, going = event.games()
    event.resign(ended)
    accepted(say(event, ended, "Anything"))
    assert refusal(event.act("set_chat", event.seated(going)[0], chat="off")) == NOT_ALLOWED
    browser_of(event.organiser).post(event.url, {"action": "set_chat", "chat": "off"})
    assert refusal(say(event, ended, "More")) == refusal(say(event, going, "More")) == NOT_ALLOWED
    event.resign(going)
    event.wait(10)
    assert refusal(say(event, event.games()[0], "More")) == NOT_ALLOWED


def test_a_finished_game_offers_no_challenge(evening):
    event = evening(2)
    event.do("start")
    (game,) = event.games()
    event.resign(game)
    for path in (game.get_absolute_url(), f"{game.get_absolute_url()}replay/"):
        assert not page_of(browser_of(event.seated(game)[0]), path).cssselect("#challenge")


@pytest.mark.parametrize("mode", ["phrases", "off"])
def test_the_limit_holds_in_other_games_between_its_players_until_it_ends(evening, mode):
    event, outsider = evening(2, chat=mode), Caller()
    ann, bob = event.players.values()
    earlier = ann.create()
    event.do("remove", player=ann.id)
    challenge = {"opponent": "invite", "challenged": bob.id}
    assert refusal(ann.post("games", {"kind": "gomoku", "message": "Rude", **challenge})) == NOT_ALLOWED
    assert ann.create(**challenge)["terms"]["chat"] == mode
    bob.join(earlier)
    assert refusal(ann.act(earlier, "chat", text="Rude")) == NOT_ALLOWED
    assert "chat" not in ann.create(opponent="invite", challenged=outsider.id, message="Hello")["terms"]
    event.do("end")
    assert "chat" not in ann.create(**challenge, message="Hello")["terms"]


def test_the_limit_holds_in_the_rematch_of_an_earlier_game(evening):
    event = evening(2)
    ann, bob = event.players.values()
    game = bob.join(ann.create())
    ann.do(game, "abort")
    event.do("set_chat", chat="off")
    with transaction.atomic():
        rematch = create_rematch(snapshots.load(game["id"]), 0, None, timezone.now())
    assert rematch.game.chat_mode == "off"


def test_the_limit_holds_in_a_game_from_quick_pairing(evening):
    for player in evening(2, chat="off").players.values():
        player.post("pairings", {"kind": "gomoku"})
    assert Game.objects.get().chat_mode == "off"


def test_the_form_sets_the_chat_and_an_unknown_mode_is_refused(evening):
    create(Client(), chat="off")
    assert Tournament.objects.get().chat == "off"
    event = evening(0)
    assert refusal(event.organiser.post("tournaments", TERMS | {"chat": "loud"})) == (422, "bad_option")
    assert refusal(event.act("set_chat", chat="loud")) == (422, "bad_option")

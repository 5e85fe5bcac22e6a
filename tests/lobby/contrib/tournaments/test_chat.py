"""What the players of a tournament may write to each other."""

from django.test import Client

from lobby.contrib.tournaments.models import Tournament
from tests.support.api import accepted, refusal

from .conftest import TERMS
from .pages import browser_of, words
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


def test_the_form_sets_the_chat_and_an_unknown_mode_is_refused(evening):
    create(Client(), chat="off")
    assert Tournament.objects.get().chat == "off"
    event = evening(0)
    assert refusal(event.organiser.post("tournaments", TERMS | {"chat": "loud"})) == (422, "bad_option")
    assert refusal(event.act("set_chat", chat="loud")) == (422, "bad_option")

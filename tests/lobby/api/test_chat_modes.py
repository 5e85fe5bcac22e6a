"""A game's chat is free, limited to set phrases, or off."""

import pytest
from django.test import Client
from django.utils import translation

from lobby import services
from lobby.core.phrases import PHRASES
from lobby.models import Game, Message
from tests.support.api import Caller, accepted, refusal
from tests.support.browsers import Browser, path_of

pytestmark = pytest.mark.django_db
NOT_ALLOWED = 409, "not_allowed"


def started(kind="gomoku", **terms):
    ann, bob = Caller("Ann"), Caller("Bob")
    return ann, bob, bob.join(ann.create(kind, **terms))


def in_japanese(key):
    with translation.override("ja"):
        return str(PHRASES[key])


def test_anyone_can_list_the_phrases_in_their_language():
    listed = accepted(Client().get("/api/v1/phrases", headers={"Accept-Language": "ja"}))["phrases"]
    assert listed == [{"key": key, "text": in_japanese(key)} for key in PHRASES]


@pytest.mark.parametrize("kind", ["gomoku", "battleship", "nim"])
def test_each_reader_gets_a_phrase_in_their_own_language(kind):
    ann, bob, game = started(kind, chat="phrases")
    assert game["terms"]["chat"] == "phrases"
    accepted(
        ann.post(
            f"games/{game['id']}/actions",
            {"action": "chat", "text": "good_luck"},
            **{"Accept-Language": "ca"},
        )
    )
    (read,) = bob.client.get(f"/api/v1/games/{game['id']}", headers={"Accept-Language": "ja"}).json()["chat"]
    assert (read["phrase"], read["text"]) == ("good_luck", in_japanese("good_luck"))
    assert read["text"] != "Good luck!" == Message.objects.get().text == ann.state(game)["chat"][0]["text"]


@pytest.mark.parametrize(
    ("mode", "text"), [("phrases", "Good luck!"), ("phrases", "hello "), ("phrases", ""), ("off", "hello")]
)
def test_anything_else_is_refused(mode, text):
    ann, _bob, game = started(chat=mode)
    assert refusal(ann.act(game, "chat", text=text)) == NOT_ALLOWED
    assert not Message.objects.exists()


def test_a_key_is_an_ordinary_word_in_a_free_chat():
    ann, _bob, game = started()
    (sent,) = ann.do(game, "chat", text="hello")["chat"]
    assert (sent["text"], "phrase" in sent, "chat" in game["terms"]) == ("hello", False, False)


@pytest.mark.parametrize("mode", ["phrases", "off"])
def test_the_invitation_is_no_way_round(mode):
    ann = Caller()
    assert refusal(ann.post("games", {"kind": "nim", "chat": mode, "message": "Call me"})) == NOT_ALLOWED
    game = ann.create(chat=mode)
    assert refusal(ann.act(game, "set_invitation", text="Call me")) == NOT_ALLOWED
    ann.act(game, "chat", text="hello")
    assert Game.objects.get().invitation == ""


def test_an_unknown_mode_is_refused():
    assert refusal(Caller().post("games", {"kind": "nim", "chat": "quiet"})) == (422, "bad_option")


def test_a_rematch_keeps_the_mode():
    ann, bob, game = started(chat="off")
    ann.do(game, "resign")
    offer = ann.do(game, "offer_rematch")["offer"]
    rematch = bob.do(game, "accept", offer=offer["id"])["rematch"]
    assert bob.state({"id": rematch})["terms"]["chat"] == "off"


def test_an_app_can_change_the_mode_in_mid_game():
    ann, _bob, game = started()
    services.set_chat_mode([game["id"]], "off")
    assert ann.state(game)["version"] > game["version"]
    assert refusal(ann.act(game, "chat", text="Hi")) == NOT_ALLOWED


def test_phrases_are_buttons_that_work_without_javascript():
    ann, bob = Browser("Ann"), Browser("Bob")
    url = ann.submit("/nim/", opponent="invite", chat="phrases")
    assert "Set phrases only" in bob.read(url)
    bob.submit(url, action="join")
    assert 'form="phrase" name="text" value="thanks"' in bob.read(url)
    bob.submit(url, action="chat", text="thanks")
    assert "<bdi>Thank you!</bdi>" in ann.read(url)


def test_a_page_says_that_there_is_no_chat_and_can_still_report():
    page = Browser("Bob")
    text = page.read(path_of(page.join(Caller().create(chat="off"))))
    assert "This game has no chat." in text
    assert 'href="report/"' in text

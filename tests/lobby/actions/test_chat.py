import pytest

from lobby.core.text import cleaned
from lobby.models import Message
from lobby.rules import Refusal
from tests.support.api import Caller, refusal


def texts(state):
    return [message["text"] for message in state["chat"]]


def test_a_game_keeps_its_last_messages_and_its_invitation(ann, settings):
    settings.PARLOUR_CHAT_KEEP = 2
    game = ann.create(message="one")
    for text in ("two", "three"):
        state = ann.do(game, "chat", text=text)
    assert texts(state) == texts(ann.state(game)) == ["two", "three"]
    assert ann.get("games").json()["games"][0]["message"] == "one"


def test_length_counts_code_points(start, ann):
    game = start()
    assert texts(ann.do(game, "chat", text="😀" * 80)) == ["😀" * 80]
    assert refusal(ann.act(game, "chat", text="a" * 81)) == (422, "too_long")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("<img src=x onerror=alert(1)>", "<img src=x onerror=alert(1)>"),
        ("a\u202eb\u2066c\x1b[0m\r\nd", "abc[0md"),
        ("👩\u200d💻 می\u200cروم", "👩\u200d💻 می\u200cروم"),
    ],
)
def test_text_is_kept_as_typed_but_for_controls(start, ann, typed, shown):
    assert texts(ann.do(start(), "chat", text=typed)) == [shown]


def test_a_direction_override_is_removed_from_a_name():
    assert Caller("Ann\u202egnp").player["name"] == "Anngnp"


def test_the_senders_address_is_stored_and_never_shown(start, ann):
    response = ann.act(start(), "chat", text="Hi")
    assert Message.objects.get().address == "192.0.2.1"
    assert b"192.0.2" not in response.content


@pytest.mark.parametrize(("proxies", "address"), [(0, "192.0.2.1"), (1, "203.0.113.9"), (2, "198.51.100.7")])
def test_forwarding_headers_are_believed_only_as_far_as_the_proxies_go(
    start, ann, settings, proxies, address
):
    settings.PARLOUR_TRUSTED_PROXIES = proxies
    ann.client.defaults["HTTP_X_FORWARDED_FOR"] = "10.6.6.6, 198.51.100.7, 203.0.113.9"
    ann.do(start(), "chat", text="Hi")
    assert Message.objects.get().address == address


def test_the_chat_closes_a_while_after_the_end(start, ann, clock):
    game = ann.do(start(), "abort")
    clock.advance(119.9)
    assert texts(ann.do(game, "chat", text="Bye")) == ["Bye"]
    clock.advance(0.1)
    assert refusal(ann.act(game, "chat", text="Wait")) == (409, "chat_closed")


def test_text_far_over_its_limit_is_refused_without_being_cleaned():
    assert cleaned("\x01" * 1000 + "hi", 10) == "hi"
    with pytest.raises(Refusal) as refused:
        cleaned("\x01" * 100_000 + "hi", 10)
    assert refused.value.code == "too_long"

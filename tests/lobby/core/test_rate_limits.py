import time

import pytest
from django.test import Client

from lobby.consumers.token_bucket import BURST, TokenBucket
from lobby.core import rate_limits
from tests.support.api import Caller, refusal
from tests.support.matches import ENDLESS


@pytest.fixture
def seconds(monkeypatch):
    """Return a list whose one item is the time that rate limits go by, for the test to change."""
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    return now


def test_a_class_of_forty_behind_one_address_meets_no_limit(seconds):
    pupils = [Caller() for _ in range(40)]
    for first, second in zip(pupils[::2], pupils[1::2], strict=True):
        game = first.join(second.create(message="Hi"))
        for pupil in (first, second):
            pupil.create("nim", opponent="computer")
            for _message in range(3):
                pupil.do(game, "chat", text="Hello")
        assert first.do(game, "move", move="h8")["view"]["moves"] == ["h8"]


def test_a_fast_player_meets_no_limit(start, seconds):
    assert len(start(ENDLESS[:260], options={"size": 20})["view"]["moves"]) == 260


def test_a_chat_message_a_second_is_limited_and_holds_up_nobody_else(start, ann, bob, seconds):
    game, answers = start(), []
    for _second in range(20):
        answers.append(ann.act(game, "chat", text="Spam"))
        seconds[0] += 1
    limited = next(answer for answer in answers if answer.status_code != 200)
    assert refusal(limited) == (429, "rate_limited")
    bob.do(game, "chat", text="Stop")
    ann.do(game, "move", move="h8")
    seconds[0] += int(limited["Retry-After"])
    ann.do(game, "chat", text="Sorry")


def test_hundreds_of_new_guests_a_minute_are_limited_by_network(seconds):
    def arrive(address):
        return (
            Client(REMOTE_ADDR=address).post("/api/v1/players", content_type="application/json").status_code
        )

    assert [arrive(f"2001:db8::{number}") for number in range(101)] == [201] * 100 + [429]
    assert Client(REMOTE_ADDR="2001:db8::f").post("/nim/", {"opponent": "computer"}).status_code == 429
    assert arrive("192.0.2.7") == 201


def test_new_games_joins_and_reports_are_limited(start, ann, bob, eve, seconds):
    game = start()
    assert [eve.post("games", {"kind": "nim", "opponent": "computer"}).status_code for _ in range(31)] == [
        *[201] * 30,
        429,
    ]
    assert [eve.post("games/none/join").status_code for _ in range(31)] == [404] * 30 + [429]
    assert [ann.act(game, "report", text=f"No. {n}").status_code for n in range(6)] == [200] * 5 + [429]


def test_an_address_has_a_cap_on_games_unless_limits_are_off(ann, bob, settings):
    settings.PARLOUR_MAX_GAMES_PER_ADDRESS = 1
    ann.create()
    assert refusal(bob.post("games", {"kind": "nim"})) == (409, "too_many_games")
    elsewhere = Caller(address="192.0.2.2").create()
    assert refusal(bob.post(f"games/{elsewhere['id']}/join")) == (409, "too_many_games")
    settings.PARLOUR_RATE_LIMITS = False
    assert bob.join(elsewhere)["status"] == "active"


def test_a_process_counts_alone_while_redis_is_away(settings, monkeypatch, tmp_path):
    monkeypatch.setattr(rate_limits, "_store_down_until", 0)
    settings.PARLOUR_RATE_LIMIT_STORE = f"redis+unix://{tmp_path}/none"
    ann = Caller()
    assert [ann.post("games/none/join").status_code for _ in range(31)] == [404] * 30 + [429]


def test_a_sockets_allowance_comes_back_with_time(seconds):
    allowance = TokenBucket()
    for _frame in range(BURST):
        allowance.consume()
        assert not allowance.retry_after
    allowance.consume()
    assert allowance.retry_after
    seconds[0] += allowance.retry_after + 0.01
    allowance.consume()
    assert not allowance.retry_after


@pytest.mark.parametrize("path", ["/", "/nim/", "/admin/login/", "/missing"])
def test_pages_allow_no_inline_script(client, path):
    policy = client.get(path)["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_metrics_need_their_token(client, settings):
    assert client.get("/metrics").status_code == 404
    settings.PARLOUR_METRICS_TOKEN = "sesame"
    assert client.get("/metrics", headers={"Authorization": "Bearer other"}).status_code == 401
    assert "parlour_sockets" in client.get("/metrics", headers={"Authorization": "Bearer sesame"}).text

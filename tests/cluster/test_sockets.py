import json
import re
from concurrent.futures import ThreadPoolExecutor
from random import Random

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.servers import eventually, frame_where


def send(socket, action, **fields):
    """Send an action, and return its ack or error."""
    socket.send(json.dumps({"action": action, "ref": "mine", **fields}))
    return frame_where(socket, lambda frame: frame.get("ref") == "mine")


def frames_until_closed(socket):
    frames = []
    with pytest.raises(ConnectionClosed):  # noqa: PT012
        while True:
            frames.append(json.loads(socket.recv(20)))
    return frames


@pytest.fixture
def table(site):
    ann, bob = site.player("Ann"), site.player("Bob")
    return ann, bob, ann.join(bob.create("gomoku"))


def test_each_socket_gets_its_own_state_on_connecting_and_after_a_move(table):
    ann, bob, game = table
    with ann.socket(game) as first, bob.socket(game) as second:
        assert json.loads(first.recv(20)) == {"type": "state", **ann.state(game)}
        assert send(first, "move", move="h8", turn=0) == {"type": "ack", "ref": "mine"}
        state = frame_where(second, lambda frame: frame["view"]["moves"])
        assert (state["you"], state["to_act"], state["view"]["moves"]) == (1, [1], ["h8"])


def test_versions_never_go_back_while_both_write_at_once(table):
    ann, bob, game = table
    with ann.socket(game) as socket, ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda who: [who.act(game, "chat", text=str(n)) for n in range(15)], [ann, bob]))
        versions = []
        frame_where(socket, lambda frame: versions.append(frame["version"]) or len(frame["chat"]) == 30)
    assert versions == sorted(versions)


def test_a_bad_frame_gets_an_error_and_the_opponent_hears_nothing(table):
    ann, bob, game = table
    with ann.socket(game) as first, bob.socket(game) as second:
        for frame, code in [
            (b"\x00\x01", "bad_request"),
            ("", "bad_request"),
            ("[1]", "bad_request"),
            ("[" * 9000, "bad_request"),
            ('{"action": "chat", "text": "\\ud800", "ref": "\\ud800"}', "bad_request"),
            ('{"action": "resign", "ref": {}}', "bad_request"),
            ('{"action": "move", "move": "z99", "ref": 1e999}', "off_board"),
            (" " * 70_000, "too_large"),
        ]:
            first.send(frame)
            assert frame_where(first, lambda frame: frame["type"] == "error")["code"] == code
        assert send(first, "move", move="h8")["type"] == "ack"
        frame_where(second, lambda frame: frame["view"]["moves"])


def test_no_seeded_frame_goes_unanswered(table):
    ann, _bob, game = table
    rng = Random(1)
    values = [
        None,
        True,
        -1,
        0,
        1.5,
        10**40,
        "",
        "h8",
        "\x00",
        "\ud800",
        "%s%(a)s",
        "x" * 500,
        [],
        {"a": [{}]},
    ]
    actions = [
        "move",
        "chat",
        "accept",
        "decline",
        "claim",
        "cancel",
        "report",
        "offer_draw",
        "offer_takeback",
    ]
    with ann.socket(game) as socket:
        for _ in range(300):
            names = rng.sample(["move", "turn", "text", "offer", "message"], rng.randint(0, 2))
            action = rng.choice(actions if rng.random() < 0.9 else values)
            assert send(socket, action, **{name: rng.choice(values) for name in names})["type"] in {
                "ack",
                "error",
            }


def test_a_socket_that_may_not_see_the_game_is_closed_without_a_state(site, table):
    ann, _bob, game = table
    for caller, asked in [(site.player(), game), (ann, game | {"kind": "nim"}), (ann, game | {"id": "x"})]:
        with pytest.raises(InvalidStatus):
            caller.socket(asked)
    with pytest.raises(InvalidStatus):
        connect(f"ws://127.0.0.1:{site.port}/ws/nothing/", proxy=None)


def test_a_visitor_to_an_open_game_is_shown_out_when_another_joins(site):
    game = site.player().create("nim")
    with site.player().socket(game) as socket:
        assert json.loads(socket.recv(20))["you"] is None
        site.player().join(game)
        assert all(frame["status"] == "open" for frame in frames_until_closed(socket))


def test_a_cancelled_game_is_acknowledged_and_then_gone(site):
    ann = site.player()
    with ann.socket(ann.create("nim")) as socket:
        assert send(socket, "cancel")["type"] == "ack"
        assert frames_until_closed(socket) == [{"type": "gone"}]


def test_players_are_told_when_a_command_deletes_their_game(site, table):
    ann, _bob, game = table
    ann.act(game, "abort")
    with ann.socket(game) as socket:
        assert site.run("purge_games", "--older-than", "0").returncode == 0
        assert frames_until_closed(socket)[-1] == {"type": "gone"}


def test_a_cookie_opens_a_socket_only_from_the_sites_own_origin(site):
    with httpx.Client(base_url=site.url, trust_env=False) as browser:
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)"', browser.get("/").text)[1]
        path = browser.post("/nim/", data={"opponent": "computer", "csrfmiddlewaretoken": token}).headers[
            "Location"
        ]
        cookie = {"Cookie": f"sessionid={browser.cookies['sessionid']}"}

    def socket_from(origin):
        return connect(
            f"ws://127.0.0.1:{site.port}/ws{path}", origin=origin, additional_headers=cookie, proxy=None
        )

    for origin in [
        None,
        "null",
        "http://example.org",
        "http://127.0.0.1",
        f"http://127.0.0.1:{site.port + 1}",
    ]:
        with pytest.raises(InvalidStatus):
            socket_from(origin)
    with socket_from(site.url) as socket:
        assert send(socket, "move", move="1")["type"] == "ack"


def test_of_twenty_who_join_at_once_one_gets_the_seat(site):
    game, players = site.player().create("nim"), [site.player() for _ in range(20)]
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda who: who.call("POST", f"games/{game['id']}/join").json(), players))
    assert sorted(answer.get("code", "seated") for answer in answers) == ["game_full"] * 19 + ["seated"]


def test_the_same_move_sent_many_times_at_once_is_made_once(table):
    ann, _bob, game = table
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: ann.act(game, "move", move="h8", turn=0).json(), range(8)))
    assert [answer["view"]["moves"] for answer in answers] == [["h8"]] * 8


@pytest.mark.parametrize(("kind", "move"), [("gomoku", "h8"), ("nim", "1"), ("battleship", "a1")])
def test_the_computer_replies(site, kind, move):
    ann = site.player()
    game = ann.create(kind, opponent="computer", options={"fleet": [2]} if kind == "battleship" else {})
    if kind == "battleship":
        assert game["view"]["placed"] == [False, True]
        ann.act(game, "move", move="a1-a2")
    with ann.socket(game) as socket:
        send(socket, "move", move=move)
        assert frame_where(socket, lambda frame: frame["to_act"] == [0])["turn"] == 1 + (kind == "battleship")


def test_a_clock_runs_out_with_nobody_connected(site):
    ann = site.player()
    game = ann.join(site.player().create("nim", time_control={"per_move": 1}))
    assert eventually(lambda: ann.state(game)["outcome"]) == {"winner": None, "reason": "aborted"}


@pytest.mark.parametrize("root", [b"/elsewhere", "/é".encode()])
def test_a_caller_cannot_name_the_sites_root(site, root):
    response = site.http.get("/", headers={b"Daphne-Root-Path": root})
    assert response.status_code == 200
    assert 'href="/nim/"' in response.text

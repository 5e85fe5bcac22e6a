"""The guards that only a real server has."""

import json
import socket
from contextlib import ExitStack

import pytest
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.uri import parse_uri

from tests.support.servers import Server, eventually, frame_where

TOKEN = "sesame"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    settings = {"PARLOUR_RATE_LIMITS": "on", "PARLOUR_MAX_SOCKETS_PER_PLAYER": 3}
    with Server(tmp_path_factory.mktemp("guarded"), **settings) as server:
        yield server
        assert "Traceback" not in server.log


def metric(server, name):
    text = server.http.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
    return sum(float(line.split()[-1]) for line in text.splitlines() if line.startswith(name))


def test_a_player_has_only_so_many_sockets(guarded):
    ann = guarded.player()
    game = ann.create("nim")
    with ExitStack() as open_ones:
        for _number in range(3):
            open_ones.enter_context(ann.socket(game))
        with pytest.raises(InvalidStatus):
            ann.socket(game)


def test_a_flood_of_frames_is_refused_and_then_cut_off_while_the_opponent_plays_on(guarded):
    ann, bob = guarded.player(), guarded.player()
    game, codes = ann.join(bob.create("gomoku")), set()
    with ann.socket(game) as calm, bob.socket(game) as flood:
        with pytest.raises(ConnectionClosed):  # noqa: PT012
            for _frame in range(20_000):
                flood.send("{}")
                codes.add(frame_where(flood, lambda frame: frame["type"] == "error")["code"])
        calm.send(json.dumps({"action": "move", "move": "h8"}))
        frame_where(calm, lambda frame: frame["view"]["moves"] == ["h8"])
    assert codes == {"bad_request", "rate_limited"}


def test_a_frame_that_is_too_large_is_refused(guarded):
    ann = guarded.player()
    with ann.socket(ann.create("nim")) as own:
        own.send(" " * 70_000)
        assert frame_where(own, lambda frame: frame["type"] == "error")["code"] == "too_large"
        with pytest.raises(ConnectionClosed):  # noqa: PT012
            own.send(" " * 3_000_000)
            own.recv(20)


def test_a_client_that_never_reads_is_dropped(tmp_path):
    with Server(tmp_path, PARLOUR_METRICS_TOKEN=TOKEN, PARLOUR_CHAT_LENGTH=5000) as server:
        ann, bob = server.player(), server.player()
        game = ann.join(bob.create("gomoku"))
        protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{server.port}/ws/gomoku/{game['id']}/"))
        handshake = protocol.connect()
        handshake.headers.update(bob.headers)
        with socket.create_connection(("127.0.0.1", server.port)) as deaf:
            deaf.sendall(handshake.serialize())
            eventually(lambda: metric(server, "parlour_sockets") == 1)
            for _message in range(300):
                ann.act(game, "chat", text="x" * 5000).raise_for_status()
                if not metric(server, "parlour_sockets"):
                    break
            assert metric(server, "parlour_sockets") == 0
        ann.act(game, "move", move="h8")
        assert metric(server, "parlour_moves_total") == 1


def test_servers_that_share_redis_share_their_counts(tmp_path, shared):
    settings = {"PARLOUR_RATE_LIMITS": "on", **shared}
    with Server(tmp_path, **settings) as one, Server(tmp_path, **settings) as other:
        ann = one.player()
        game = ann.join(one.player().create("nim"))
        answers = [ann.on((one, other)[n % 2]).act(game, "report", text=f"No. {n}") for n in range(6)]
        assert [answer.status_code for answer in answers] == [200] * 5 + [429]


def test_https_mode_passes_djangos_deployment_check(tmp_path):
    check = ["check", "--deploy", "--fail-level", "WARNING"]
    assert Server(tmp_path).run(*check).returncode == 1
    result = Server(tmp_path, PARLOUR_HTTPS="on").run(*check)
    assert result.returncode == 0, result.stderr

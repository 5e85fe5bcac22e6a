"""Follows docs/host-site.md with the wheel, on two projects fresh from `startproject`."""

import json
import re

import pytest
from websockets.sync.client import connect

from tests.support import hosts
from tests.support.forms import submit
from tests.support.hosts import PASSWORD
from tests.support.servers import eventually, frame_where

from .visits import whole_page


@pytest.fixture(scope="module", params=["stock user", "custom user"])
def host(request, from_wheel, tmp_path_factory):
    project = hosts.Project(tmp_path_factory.mktemp("host"), from_wheel / "python")
    # Many sites have a package of this name, which must neither shadow ours nor be shadowed.
    project.append("config/__init__.py", "raise ImportError('this is the host site`s own')")
    if request.param == "custom user":
        project.use_own_user_model()
    project.follow("Configure", "Settings", "Your own look")
    project.migrate()
    staff = {"USERNAME": "staff@example.org", "EMAIL": "staff@example.org", "PASSWORD": PASSWORD}
    project.manage("createsuperuser", "--no-input", **{f"DJANGO_SUPERUSER_{k}": v for k, v in staff.items()})
    with project.runserver() as server:
        server.manage = project.manage
        yield server
        assert "Traceback" not in server.log


def test_the_host_passes_its_checks_and_needs_no_migration_of_ours(host):
    assert "no issues" in host.manage("check")
    assert "No changes" in host.manage("makemigrations", "--check", "--dry-run")
    assert "Finished games deleted: 0" in host.manage("cleanup")


def test_only_the_installed_game_is_offered_and_every_link_keeps_the_prefix(host):
    home = whole_page(host, "/games/")
    assert "Back to our club" in home
    links = set(re.findall(r'(?:href|action|data-socket)="(/[^"]+)"', home))
    assert "/games/nim/" in links
    assert {link.split("/")[1] for link in links} == {"games", "static"}
    assert [kind["kind"] for kind in host.http.get("/games/api/v1/kinds").json()["kinds"]] == ["nim"]
    assert host.http.get("/games/gomoku/").status_code == 404
    assert host.http.get("/games/healthz").status_code == 200


def test_a_program_beats_the_computer_over_http_and_a_socket(host):
    token = host.http.post("/games/api/v1/players", json={}).json()["token"]
    bearer = {"Authorization": f"Bearer {token}"}
    terms = {"kind": "nim", "opponent": "computer", "options": {"piles": [7], "max_take": 3}}
    game = host.http.post("/games/api/v1/games", json=terms, headers=bearer).json()["id"]
    url = f"ws://127.0.0.1:{host.port}/games/ws/nim/{game}/"
    with connect(url, additional_headers=bearer, proxy=None) as socket:
        host.http.post(
            f"/games/api/v1/games/{game}/actions", json={"action": "move", "move": "2"}, headers=bearer
        )
        reply = frame_where(socket, lambda frame: len(frame["view"]["moves"]) == 2, within=60)
        socket.send(json.dumps({"action": "move", "move": str(reply["view"]["piles"][0] - 1)}))
        end = frame_where(socket, lambda frame: frame.get("outcome"))
    assert end["outcome"] == {"winner": 0, "reason": "last_stone"}


def test_a_guest_plays_through_the_pages_and_their_socket(host):
    path = submit(host, "/games/nim/", opponent="computer", level="easy")
    page = whole_page(host, path)
    url = f"ws://127.0.0.1:{host.port}" + re.search(r'data-socket="([^"]+)"', page)[1]
    cookie = {"Cookie": f"sessionid={host.http.cookies['sessionid']}"}
    with connect(url, origin=host.url, additional_headers=cookie, proxy=None) as socket:
        socket.send(json.dumps({"action": "chat", "text": "la " * 50 + "end", "ref": "long"}))
        assert frame_where(socket, lambda frame: frame.get("ref") == "long")["type"] == "ack"
    assert "la end" in host.http.get(path).text
    assert submit(host, path, action="move", move="1") == path
    count = f"from lobby.models import Move; print(Move.objects.filter(game='{path.split('/')[-2]}').count())"
    eventually(lambda: host.manage("shell", "-v", "0", "-c", count) == "2\n", within=60)


def test_staff_find_the_games_in_the_hosts_admin(host):
    submit(host, "/admin/login/?next=/admin/", username="staff@example.org", password=PASSWORD)
    path = submit(host, "/games/nim/", opponent="invite")
    assert path.split("/")[-2] in whole_page(host, "/admin/lobby/game/")

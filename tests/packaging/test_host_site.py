"""docs/host-site.md, followed on a project fresh from `startproject`."""

import json
import re

import pytest
from websockets.sync.client import connect

from tests.support import docs
from tests.support.forms import submit
from tests.support.servers import Server, eventually, frame_where

from .installs import run
from .visits import whole_page

PAGE = "host-site.md"
PASSWORD = "only for this test"
#: As unlike Django's own as it can be: no `username`, and a key that is not a number.
MEMBER = """
import uuid
from django.contrib.auth.models import AbstractBaseUser, BaseUserManager, PermissionsMixin
from django.db import models

class Members(BaseUserManager):
    def create_superuser(self, email, password):
        member = self.model(email=email, is_staff=True, is_superuser=True)
        member.set_password(password)
        member.save()

class Member(AbstractBaseUser, PermissionsMixin):
    key = models.UUIDField(primary_key=True, default=uuid.uuid4)
    email = models.EmailField(unique=True)
    is_staff = models.BooleanField(default=False)
    objects = Members()
    USERNAME_FIELD = "email"
"""


def append(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as opened:
        opened.write(f"\n{text}")


@pytest.fixture(scope="module", params=["stock user", "custom user"])
def host(request, from_wheel, tmp_path_factory):
    folder, python = tmp_path_factory.mktemp("host"), str(from_wheel / "python")
    run(python, "-m", "django", "startproject", "mysite", folder)
    # Many sites have a package of this name, which must neither shadow ours nor be shadowed.
    append(folder / "config" / "__init__.py", "raise ImportError('this is the host site`s own')")
    staff = {"DJANGO_SUPERUSER_PASSWORD": PASSWORD, "DJANGO_SUPERUSER_EMAIL": "staff@example.org"}
    if request.param == "custom user":
        append(folder / "club" / "models.py", MEMBER)
        append(folder / "club" / "__init__.py", "")
        append(
            folder / "mysite" / "settings.py", "INSTALLED_APPS += ['club']; AUTH_USER_MODEL = 'club.Member'"
        )
        run(python, "manage.py", "makemigrations", "club", cwd=folder)

    for block in docs.blocks(PAGE, "python") + docs.blocks(PAGE, "html"):
        append(folder / block.split()[1], block)
    migrate, serve = (line.split()[1:] for line in docs.blocks(PAGE, "sh", "Run")[0].splitlines())
    run(python, *migrate, cwd=folder)
    command = [python, "manage.py", "createsuperuser", "--no-input"]
    run(*command, cwd=folder, DJANGO_SUPERUSER_USERNAME="staff@example.org", **staff)
    with Server(folder, command=[python, *serve, "--noreload", "127.0.0.1:{port}"], PYTHONPATH="") as server:
        yield server
        assert "Traceback" not in server.log


def manage(host, *arguments):
    return run(host.command[0], "manage.py", *arguments, cwd=host.folder)


def test_the_host_passes_its_checks_and_needs_no_migration_of_ours(host):
    assert "no issues" in manage(host, "check")
    assert "No changes" in manage(host, "makemigrations", "--check", "--dry-run")
    assert "Finished games deleted: 0" in manage(host, "cleanup")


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
    eventually(lambda: manage(host, "shell", "-v", "0", "-c", count) == "2\n", within=60)


def test_staff_find_the_games_in_the_hosts_admin(host):
    submit(host, "/admin/login/?next=/admin/", username="staff@example.org", password=PASSWORD)
    path = submit(host, "/games/nim/", opponent="invite")
    assert path.split("/")[-2] in whole_page(host, "/admin/lobby/game/")

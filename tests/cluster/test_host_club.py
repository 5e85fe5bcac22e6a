"""One host project with everything that has broken a host before, under uvicorn.

tests/packaging has the plain projects, and tests/lobby/views/test_host_site.py each setting by itself.
"""

import json
import re
import sys

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support import hosts
from tests.support.forms import submit
from tests.support.hosts import PASSWORD
from tests.support.servers import frame_where

SETTINGS = """
import os
MIDDLEWARE.insert(2, "django.middleware.locale.LocaleMiddleware")
MIDDLEWARE += ["django.contrib.auth.middleware.LoginRequiredMiddleware"]
LANGUAGE_CODE, LOGIN_URL, PARLOUR_ACCOUNTS = "en", "lobby:sign_in", True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["ATOMIC_REQUESTS"] = True
DATABASES["other"] = {**DATABASES["default"], "NAME": BASE_DIR / "other.sqlite3"}
DATABASE_ROUTERS = ["club.routers.NothingInOther"]
if "ROTATED" in os.environ:
    SECRET_KEY_FALLBACKS, SECRET_KEY = [SECRET_KEY], "the new key"
"""
ROUTER = """
class NothingInOther:
    def allow_migrate(self, db, app_label, **hints):
        return db == "default"
"""
URLS = """
from django.conf.urls.i18n import i18n_patterns
urlpatterns = i18n_patterns(*urlpatterns)
"""
OWN_SOCKET = """
from channels.auth import AuthMiddlewareStack, login
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import ProtocolTypeRouter
from django.contrib.auth import get_user_model

class SignIn(AsyncWebsocketConsumer):
    async def receive(self, text_data):
        await login(self.scope, await get_user_model().objects.aget(email=text_data))
        await self.send("signed in")

application = ProtocolTypeRouter({"http": application, "websocket": AuthMiddlewareStack(SignIn.as_asgi())})
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = hosts.Project(tmp_path_factory.mktemp("club"), sys.executable)
    project.use_own_user_model()
    project.append("mysite/asgi.py", OWN_SOCKET)
    project.follow("Configure", "Optional apps", "Members", "Your own look", "Your own base template")
    project.append("mysite/settings.py", SETTINGS)
    project.append("mysite/urls.py", URLS)
    project.append("club/routers.py", ROUTER)
    project.migrate()
    return project


@pytest.fixture(scope="module")
def club(project):
    """Yield the club's server. Ada has signed up, and her cookies are in `club.http`."""
    with project.in_production("uvicorn") as server:
        passwords = {"password1": PASSWORD, "password2": PASSWORD}
        submit(server, "/en/games/account/sign-up/", email="ada@example.org", **passwords)
        yield server
        assert "Traceback" not in server.log


def page_socket(server, path, session):
    url = f"ws://127.0.0.1:{server.port}{path}"
    return connect(url, origin=server.url, additional_headers={"Cookie": f"sessionid={session}"}, proxy=None)


def test_the_checks_pass_and_another_database_migrates(project):
    assert "no issues" in project.manage("check")
    project.manage("migrate", "--database", "other", "--skip-checks")


def test_a_member_plays_under_their_name_in_the_hosts_template_and_language(club):
    page = club.http.get(submit(club, "/ca/games/nim/", opponent="computer", level="easy")).text
    assert "Our club" in page
    assert "Ada of the Club" in page
    path = re.search(r'data-socket="([^"]+)"', page)[1]
    assert path.startswith("/ca/games/ws/nim/")
    with page_socket(club, path, club.http.cookies["sessionid"]) as socket:
        socket.send(json.dumps({"action": "move", "move": "1", "ref": "first"}))
        assert frame_where(socket, lambda frame: frame.get("ref") == "first")["type"] == "ack"


def test_a_stranger_gets_no_page_socket_or_api_but_a_monitor_gets_its_answer(club):
    def status(path):
        return club.http.get(f"/en/games/{path}", headers={"Cookie": ""}).status_code

    paths = ["nim/", "api/v1/kinds", "healthz", "manifest.webmanifest"]
    assert [status(path) for path in paths] == [302, 401, 200, 200]
    with pytest.raises(InvalidStatus, match="403"):
        page_socket(club, "/en/games/ws/parlour-lobby/", "")


@pytest.mark.parametrize(
    ("page", "call"),
    [
        ("tournaments/", "tournaments"),
        ("puzzles/", "puzzles/daily?kind=nim"),
        ("analysis/nim/", "analysis"),
        ("", "push/key"),
    ],
)
def test_optional_apps_are_for_members_too_and_appear_in_the_hosts_template(club, page, call):
    html = club.http.get(f"/en/games/{page}", follow_redirects=True).text
    assert "Our club" in html
    assert all("/games/styles/" in link for link in re.findall(r'rel="stylesheet" href="([^"]+)"', html))
    assert club.http.get(f"/en/games/{page}", headers={"Cookie": ""}).status_code == 302
    assert club.http.get(f"/en/games/api/v1/{call}", headers={"Cookie": ""}).status_code == 401


def test_a_members_program_uses_the_api(club):
    csrf = {"X-CSRFToken": club.http.cookies["csrftoken"]}
    page = club.http.post("/en/games/me/", data={"token": ""}, headers=csrf).text
    token = re.search(r'id="token" type="text" value="([^"]+)"', page)[1]
    headers = {"Authorization": f"Bearer {token}", "Cookie": ""}
    assert club.http.post("/en/games/api/v1/games", json={"kind": "nim"}, headers=headers).status_code == 201


def test_the_hosts_own_consumer_signs_a_user_in(club):
    with page_socket(club, "/chat/", "") as socket:
        socket.send("ada@example.org")
        assert socket.recv(20) == "signed in"


def test_after_a_restart_under_daphne_with_a_new_key_a_socket_signs_nobody_out(project, club):
    session = club.http.cookies["sessionid"]
    with project.in_production("daphne", ROTATED="1") as rotated:
        with page_socket(rotated, "/en/games/ws/parlour-lobby/", session):
            pass
        page = rotated.http.get("/en/games/me/", headers={"Cookie": f"sessionid={session}"})
    assert "Ada of the Club" in page.text

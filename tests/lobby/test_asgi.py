"""Which requests `lobby.asgi.Parlour` takes for a game's actions, and so times by their arrival."""

import pytest

from lobby.asgi import is_game_action
from tests.support.sockets import async_test, running_site

pytestmark = pytest.mark.django_db(transaction=True)
ID = "abcdefgh23456789"


@pytest.mark.parametrize(
    ("method", "root", "path", "expected"),
    [
        ("POST", "", f"/gomoku/{ID}/", True),
        ("POST", "", f"/race/{ID}/", True),
        ("POST", "", f"/api/v1/games/{ID}/actions", True),
        ("POST", "/club", f"/club/nim/{ID}/", True),
        ("GET", "", f"/gomoku/{ID}/", False),
        ("POST", "", f"/word/{ID}/", False),
        ("POST", "", f"/players/{ID}/", False),
        ("POST", "", f"/tournaments/{ID}/", False),
        ("POST", "", f"/api/v1/tournaments/{ID}/actions", False),
        ("POST", "", f"/gomoku/{ID}/report/", False),
    ],
)
@async_test
async def test_only_a_post_to_a_games_own_routes_is_a_game_action(method, root, path, expected):
    found = []

    async def application(scope, receive, send):
        found.append(is_game_action(scope))

    scope = {"type": "http", "method": method, "root_path": root, "path": path}
    async with running_site(application) as site:
        await site.application(scope | {"headers": [], "query_string": b""}, None, None)
    assert found == [expected]

import asyncio
import json
from types import ModuleType

import pytest
from channels.exceptions import DenyConnection
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from channels.routing import URLRouter
from django.conf.urls.i18n import i18n_patterns
from django.urls import include, path

from gomoku import routing as gomoku_routing
from gomoku.consumers import GomokuConsumer
from lobby import routing
from tests.support.sockets import TIMEOUT, async_test, next_frame, running_site

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def url(start):
    return f"/ws/gomoku/{start(watchable=False)['id']}/"


@pytest.fixture
def serve(monkeypatch):
    """Yield a function that routes Gomoku's sockets to another consumer."""

    def serve(consumer):
        monkeypatch.setattr(gomoku_routing, "websocket_urlpatterns", [routing.game_socket(consumer)])
        routing.router.cache_clear()

    yield serve
    routing.router.cache_clear()


def held_by(site):
    runtime = site.runtime
    return [*runtime.rooms._rooms, *runtime.connections._connections, *runtime.presence._sockets]


@async_test
async def test_a_move_is_acknowledged_and_reaches_the_opponent(url, ann, bob):
    async with running_site() as site:
        mover, opponent = await site.bot(url, ann), await site.bot(url, bob)
        await mover.send_json_to({"action": "move", "move": "h8", "ref": 7})
        assert await next_frame(mover, "ack") == {"type": "ack", "ref": 7}
        assert await next_frame(opponent, lambda frame: "h8" in json.dumps(frame))


@pytest.mark.parametrize("origin", [b"http://testserver:8001", b"http://other.example", b"null", b""])
@async_test
async def test_a_page_socket_needs_the_exact_origin(origin):
    async with running_site() as site:
        assert await site.page("/ws/parlour-lobby/")
        assert not await site.connect("/ws/parlour-lobby/", [(b"host", b"testserver"), (b"origin", origin)])


@pytest.mark.parametrize("calls_super", [True, False])
@async_test
async def test_connect_and_disconnect_can_be_overridden(url, ann, serve, calls_super):
    codes = []

    class Greeting(GomokuConsumer):
        async def connect(self):
            await (super().connect() if calls_super else self.accept())
            await self.send_json({"type": "hello", "name": self.scope["caller"].player.name})

        async def disconnect(self, code):
            codes.append(code)
            if calls_super:
                await super().disconnect(code)

    serve(Greeting)
    async with running_site() as site:
        socket = await site.bot(url, ann)
        assert await socket.receive_json_from(TIMEOUT) == {"type": "hello", "name": "Ann"}
        assert (await socket.receive_json_from(TIMEOUT))["type"] == "state"
        assert len(held_by(site)) == 3
        await socket.disconnect(3001, TIMEOUT)
        assert codes == [3001]
        assert not held_by(site)


@async_test
async def test_an_overridden_connect_does_not_open_a_private_game(url, eve, serve):
    class Careless(GomokuConsumer):
        async def connect(self):
            await self.accept()

    serve(Careless)
    async with running_site() as site:
        assert not await site.bot(url, eve)


@async_test
async def test_connect_can_deny_the_connection(url, ann, serve):
    class Closed(GomokuConsumer):
        async def connect(self):
            raise DenyConnection

    serve(Closed)
    async with running_site() as site:
        assert not await site.bot(url, ann)
        await site.communicators[0].disconnect(timeout=TIMEOUT)
        assert not held_by(site)


@pytest.mark.parametrize("error", [ZeroDivisionError, asyncio.CancelledError])
@async_test
async def test_a_consumer_that_raises_or_is_cancelled_leaks_nothing(url, ann, serve, error):
    class Broken(GomokuConsumer):
        async def receive(self, text_data=None, bytes_data=None):
            raise error

    serve(Broken)
    async with running_site() as site:
        socket = await site.bot(url, ann)
        await socket.send_to("anything")
        await asyncio.wait([socket.future], timeout=TIMEOUT)
        assert socket.future.cancelled() or isinstance(socket.future.exception(), error)
        assert not held_by(site)


@async_test
async def test_a_consumer_that_names_a_channel_layer_can_use_groups(url, ann, serve):
    class Grouped(GomokuConsumer):
        channel_layer_alias = "default"
        groups = ["club"]

        async def club_news(self, event):
            await self.send_json({"type": "news"})

    serve(Grouped)
    async with running_site() as site:
        socket = await site.bot(url, ann)
        await get_channel_layer().group_send("club", {"type": "club.news"})
        assert await next_frame(socket, "news") == {"type": "news"}


@async_test
async def test_other_sockets_go_to_the_host_application():
    async with running_site(URLRouter([path("ws/chat/", AsyncWebsocketConsumer.as_asgi())])) as site:
        assert await site.connect("/ws/chat/", [])


@pytest.mark.parametrize(
    ("prefix", "in_default_language", "served", "not_served"),
    [
        ("games/", True, ["/en/games/", "/ja/games/"], ["/", "/games/"]),
        ("", False, ["/", "/sk/"], ["/games/"]),
        ("šach/", None, ["/%C5%A1ach/"], ["/", "/ja/%C5%A1ach/"]),
    ],
)
@async_test
async def test_sockets_follow_the_url_prefix(settings, prefix, in_default_language, served, not_served):
    urls = settings.ROOT_URLCONF = ModuleType("urls")
    urls.urlpatterns = [path(prefix, include("lobby.urls"))]
    if in_default_language is not None:
        urls.urlpatterns = i18n_patterns(*urls.urlpatterns, prefix_default_language=in_default_language)
    async with running_site() as site:
        assert [it for it in served + not_served if await site.page(f"{it}ws/parlour-lobby/")] == served

import json
from contextlib import nullcontext
from unittest.mock import patch
from urllib.parse import quote

import pytest
from asgiref.sync import sync_to_async
from django.contrib.auth import get_user_model
from django.test import Client

from lobby.actions.moderation import publish_moderation
from lobby.core import broadcasts
from tests.lobby.players.test_accounts import PASSWORD, sign_in, sign_up
from tests.support.sockets import TIMEOUT, async_test, next_frame, running_site

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize(
    ("path", "form"),
    [
        (
            "/account/password/",
            {"old_password": PASSWORD, "new_password1": "new-and-long", "new_password2": "new-and-long"},
        ),
        ("/me/forget/", {"password": PASSWORD}),
    ],
)
@async_test
async def test_a_game_page_that_reconnects_is_told_that_it_was_signed_out(client, ann, path, form):
    other = Client()

    def play_here_and_end_the_session_there():
        sign_up(client)
        sign_in(other)
        url = f"/gomoku/{ann.create(watchable=True)['id']}/"
        other.post(url, {"action": "join"})
        assert client.post(path, form).status_code == 302
        return url

    url = await sync_to_async(play_here_and_end_the_session_there)()
    async with running_site() as site:
        frame = json.dumps(await next_frame(await site.page(f"/ws{url}", other), lambda frame: True))
    assert "You were signed out." in frame
    assert "/account/sign-in/?next=%2Fgomoku" in frame


def set_password(user):
    user.set_password("set by staff")
    user.save()


def deactivate(user):
    user.is_active = False
    user.save(update_fields=["is_active"])


@pytest.mark.parametrize("is_event_lost", [False, True], ids=["admin", "command"])
@pytest.mark.parametrize("end", [set_password, deactivate, lambda user: user.delete()])
@async_test
async def test_every_open_page_is_signed_out_when_staff_change_the_user(client, end, is_event_lost):
    await sync_to_async(sign_up)(client)
    page = await sync_to_async(client.get)("/")
    path = f"/ws/parlour-lobby/?topic={quote(page.context['player_topic'].token)}"
    async with running_site() as site:
        socket = await site.page(path, client)
        await next_frame(socket, "parts")
        with patch.object(broadcasts, "_dispatch") if is_event_lost else nullcontext():
            await sync_to_async(end)(await get_user_model().objects.aget())
        await site.runtime.connections.apply_moderation()
        while (await socket.receive_output(TIMEOUT))["type"] != "websocket.close":
            pass
        assert await (await site.page(path, client)).receive_json_from(TIMEOUT) == {"type": "reload"}
    assert "You were signed out." in (await sync_to_async(client.get)("/")).text


@async_test
async def test_another_change_to_the_user_leaves_their_sockets_open(client):
    await sync_to_async(sign_up)(client)
    async with running_site() as site:
        socket = await site.page("/ws/parlour-topics/?banner=0", client)
        user = await get_user_model().objects.aget()
        user.first_name = "River"
        await user.asave()
        await sync_to_async(publish_moderation)()
        await site.runtime.connections.apply_moderation()
        await socket.send_to("ping")
        assert await socket.receive_json_from(TIMEOUT) == {"type": "pong"}

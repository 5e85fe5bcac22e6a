"""The banner of an open page follows the player's sanctions."""

from datetime import timedelta

import pytest
from asgiref.sync import sync_to_async

from lobby.actions.moderation import Moderator
from lobby.consumers.base import BaseConsumer
from lobby.models import Measure, Player
from tests.support.sockets import async_test, next_frame, running_site

pytestmark = pytest.mark.django_db(transaction=True)


@sync_to_async
def mute(client):
    client.post("/me/", {"name": "Quiet Heron"})
    Moderator("staff", "Rudeness").sanction(Player.objects.get(), Measure.MUTE, timedelta(hours=1))


@async_test
async def test_a_mute_leaves_an_open_page_when_it_expires(client, clock):
    await mute(client)
    async with running_site() as site:
        socket = await site.page("/ws/parlour-topics/?banner=0", client)
        assert "data-muted" in (await next_frame(socket, "parts"))["parts"]["banner"]
        await site.runtime.connections.apply_moderation()
        clock.advance(3600)
        await site.runtime.connections.apply_moderation()
        assert (await next_frame(socket, "parts"))["parts"] == {"banner": ""}


@async_test
async def test_a_mute_reaches_a_page_whose_socket_was_opening_as_it_was_applied(client, monkeypatch):
    async def authorize(consumer):
        await consumer.apply_moderation(consumer.caller.switches, consumer.caller.sanctions)

    monkeypatch.setattr(BaseConsumer, "authorize", authorize)
    await mute(client)
    async with running_site() as site:
        socket = await site.page("/ws/parlour-topics/?banner=0", client)
        assert "data-muted" in (await next_frame(socket, "parts"))["parts"]["banner"]

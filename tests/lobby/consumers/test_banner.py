"""The banner of an open page follows the player's sanctions."""

from datetime import timedelta

import pytest
from asgiref.sync import sync_to_async

from lobby.actions.moderation import Moderator
from lobby.models import Measure, Player
from tests.support.sockets import async_test, next_frame, running_site

pytestmark = pytest.mark.django_db(transaction=True)


@async_test
async def test_a_mute_leaves_an_open_page_when_it_expires(client, clock):
    def mute():
        client.post("/me/", {"name": "Quiet Heron"})
        Moderator("staff", "Rudeness").sanction(Player.objects.get(), Measure.MUTE, timedelta(hours=1))

    await sync_to_async(mute)()
    async with running_site() as site:
        socket = await site.page("/ws/parlour-topics/?banner=0", client)
        assert "data-muted" in (await next_frame(socket, "parts"))["parts"]["banner"]
        await site.runtime.connections.apply_moderation()
        clock.advance(3600)
        await site.runtime.connections.apply_moderation()
        assert (await next_frame(socket, "parts"))["parts"] == {"banner": ""}

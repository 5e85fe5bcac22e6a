"""Pages on real consumers. What each frame holds is tested in test_frames.py."""

import re
from unittest.mock import patch

import pytest

from lobby.consumers import frames
from lobby.rendering.updates import MoveValues
from tests.support.sockets import TIMEOUT, async_test, next_frame, running_site

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def game(start):
    return start("h8 h9", watchable=True)


@pytest.fixture
def state(game, client):
    return re.search(r'data-state="([^"]+)"', client.get(f"/gomoku/{game['id']}/").text)[1]


@async_test
async def test_a_current_page_hears_nothing_until_it_asks(game, state):
    async with running_site() as site:
        page = await site.page(f"/ws/gomoku/{game['id']}/?state={state}&banner=0")
        await page.send_to("ping")
        assert await page.receive_json_from(TIMEOUT) == {"type": "pong", "after": state}
        await page.send_to("sync")
        whole = await next_frame(page, lambda frame: "state" in frame)
        assert "board" in whole["parts"]
        assert (whole["state"], whole.get("after")) == (state, None)


@async_test
async def test_a_move_is_serialised_once_for_each_language_among_the_watchers(game, ann):
    url = f"/ws/gomoku/{game['id']}/"
    async with running_site() as site:
        mover = await site.bot(url, ann)
        await next_frame(mover, "state")
        pages = [await site.page(f"{url}?state=&lang={language}") for language in ["en", "sk"] * 4]
        for page in pages:
            await next_frame(page, "parts")
        with patch.object(frames, "to_json", wraps=frames.to_json) as dumped:
            await mover.send_json_to({"action": "move", "move": "a1"})
            told = {MoveValues(*(await next_frame(page, "move"))["values"]).narration for page in pages}
        assert len(told) == [call.args[0]["type"] for call in dumped.call_args_list].count("move") == 2

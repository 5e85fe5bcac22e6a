import gzip
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync
from channels.testing import HttpCommunicator
from django.contrib.staticfiles import finders

from config import settings as site_settings
from config import static
from config.handler import PooledASGIHandler

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def get(settings):
    settings.MIDDLEWARE = [name for name in site_settings.MIDDLEWARE if "Static" in name]
    handler = PooledASGIHandler()

    @async_to_sync
    async def get(name, encoding=b"identity"):
        headers = [(b"host", b"testserver"), (b"accept-encoding", encoding)]
        request = HttpCommunicator(handler, "GET", f"/static/{static.version()}/{name}", headers=headers)
        await request.send_input({"type": "http.request"})
        start, body, has_more = await request.receive_output(20), b"", True
        while has_more:
            chunk = await request.receive_output(20)
            body, has_more = body + chunk.get("body", b""), chunk.get("more_body")
        await request.wait(20)
        return start["status"], {key.decode().lower(): it.decode() for key, it in start["headers"]}, body

    return get


@pytest.mark.parametrize(
    ("name", "content_type"),
    [
        ("lobby/css/base.css", "text/css"),
        ("lobby/js/game.js", "text/javascript"),
        ("lobby/icon.svg", "image/svg+xml"),
        ("lobby/icon-192.png", "image/png"),
    ],
)
def test_a_file_at_its_hashed_address_is_served_whole_and_may_be_cached_forever(get, name, content_type):
    status, headers, body = get(name)
    assert (status, body) == (200, Path(finders.find(name)).read_bytes())
    assert headers["content-type"].partition(";")[0] == content_type
    assert headers["cache-control"] == static.CACHE_FOREVER


def test_a_script_is_compressed_for_a_browser_that_accepts_it(get):
    _status, headers, body = get("lobby/js/game.js", b"gzip, br")
    assert (headers["content-encoding"], headers["vary"]) == ("gzip", "Accept-Encoding")
    assert gzip.decompress(body) == get("lobby/js/game.js")[2]


@pytest.mark.parametrize("name", ["lobby/js/missing.js", "lobby/js/../js/game.js", "../../pyproject.toml"])
def test_only_the_name_of_a_static_file_is_served_from_memory(name):
    assert static.text_file_at(f"/static/{static.version()}/{name}") is None

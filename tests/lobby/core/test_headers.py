import json

import pytest
from asgiref.sync import async_to_sync
from channels.testing import HttpCommunicator
from django.core.asgi import get_asgi_application
from django.utils.http import parse_header_parameters

from lobby.asgi import Parlour
from lobby.core.headers import refusal_for

MALFORMED = [
    (b"content-type", b"text/plain; charset*=x''%ff"),
    (b"content-type", b"text/plain; charset*=utf-8''%00"),
    (b"content-type", b"text/plain; charset=hex"),
    (b"content-type", b"text/plain; charset=idna"),
    (b"content-type", b"text/plain; charset=unicode_escape"),
    (b"accept", b"text/html, text/plain; a*=x''%ff"),
]
# Only some versions of Django and Python fail on this header. The others can read it.
try:
    parse_header_parameters("text/plain; a*0=x; a*=y")
except TypeError:
    MALFORMED.append((b"content-type", b"text/plain; a*0=x; a*=y"))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("path", ["/nim/", "/api/v1/games"])
def test_a_malformed_header_is_a_bad_request(path):
    async def answers():
        site = Parlour(get_asgi_application(), scheduler=False)
        try:
            return [
                await HttpCommunicator(site, "POST", path, headers=[it]).get_response(20) for it in MALFORMED
            ]
        finally:
            await site.stop()

    found = [(answer["status"], json.loads(answer["body"])["code"]) for answer in async_to_sync(answers)()]
    assert found == [(400, "bad_request")] * len(MALFORMED)


@pytest.mark.parametrize(
    "value",
    [
        b"",
        b"text/plain; charset=Shift_JIS",
        b"text/plain; charset=utf-16",
        b"a/b; charset=x",
        b"a/b; n*=utf-8''%c3%a9",
    ],
)
def test_an_unusual_header_that_django_can_read_is_let_through(value):
    assert refusal_for([(b"content-type", value), (b"accept", b"text/html,*/*;q=0.8")]) is None

import pytest
from asgiref.sync import async_to_sync
from channels.testing import HttpCommunicator

from config.handler import PooledASGIHandler

TOKEN = b"a" * 32


def post_with_part_header(header):
    """Return the status of a form post whose file has this header."""
    body = (
        b'--x\r\nContent-Disposition: form-data; name="csrfmiddlewaretoken"\r\n\r\n%s\r\n'
        b'--x\r\nContent-Disposition: form-data; name="file"; filename="f"\r\n%s\r\n\r\nh8\r\n--x--\r\n'
    ) % (TOKEN, header)
    headers = [
        (b"host", b"testserver"),
        (b"cookie", b"csrftoken=" + TOKEN),
        (b"content-type", b"multipart/form-data; boundary=x"),
        (b"content-length", b"%d" % len(body)),
    ]

    async def post():
        request = HttpCommunicator(PooledASGIHandler(), "POST", "/me/language/", body, headers)
        return (await request.get_response(20))["status"]

    return async_to_sync(post)()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("header", "status"),
    [
        (b"Content-Type: a/b; a*0=x; a*=y", 400),
        (b"Content-Type: a/b; a*=utf-8''%41", 302),
    ],
)
def test_a_multipart_part_with_a_malformed_header_is_a_bad_request(header, status):
    assert post_with_part_header(header) == status

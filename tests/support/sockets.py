"""Sockets on an in-process site, through Channels' `WebsocketCommunicator`.

A test that uses them needs `django_db(transaction=True)`, since consumers query from other threads.
"""

from contextlib import asynccontextmanager
from functools import wraps

from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.core.asgi import get_asgi_application

from lobby.asgi import Parlour

TIMEOUT = 20
PAGE_HEADERS = [(b"host", b"testserver"), (b"origin", b"http://testserver")]


def async_test(test):
    """Wrap an async test in a plain function. pytest would not collect what `async_to_sync` returns."""

    @wraps(test)
    def run(*args, **kwargs):
        return async_to_sync(test)(*args, **kwargs)

    return run


class Site:
    def __init__(self, application):
        self.application, self.communicators = application, []

    @property
    def runtime(self):
        return self.application._get_runtime()

    async def connect(self, path, headers):
        """Open a socket, and return its communicator, or None if the handshake was refused."""
        communicator = WebsocketCommunicator(self.application, path, headers)
        self.communicators.append(communicator)
        accepted, _ = await communicator.connect(TIMEOUT)
        return communicator if accepted else None

    async def bot(self, path, caller):
        return await self.connect(path, [(b"authorization", f"Bearer {caller.player['token']}".encode())])

    async def page(self, path, client=None):
        """Open a page's socket with the cookies of a Django test client."""
        cookies = "; ".join(f"{it.key}={it.value}" for it in client.cookies.values()) if client else ""
        return await self.connect(path, [*PAGE_HEADERS, (b"cookie", cookies.encode())])


@asynccontextmanager
async def running_site(application=None):
    site = Site(Parlour(application or get_asgi_application(), scheduler=False))
    try:
        yield site
    finally:
        for communicator in site.communicators:
            if not communicator.future.done():
                await communicator.disconnect(timeout=TIMEOUT)
        await site.application.stop()


async def next_frame(communicator, wanted):
    """Return the next frame of the type `wanted`, or for which the function `wanted` is true.

    Earlier frames are skipped.
    """
    while True:
        frame = await communicator.receive_json_from(TIMEOUT)
        if wanted(frame) if callable(wanted) else frame["type"] == wanted:
            return frame

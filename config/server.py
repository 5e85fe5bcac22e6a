"""Daphne, with limits on the memory that one client can use, and a graceful shutdown."""

import asyncio
import os
import threading
from collections.abc import Callable
from typing import Any

# Import Daphne's server before Twisted, since importing it installs the reactor.
from daphne import server  # isort: skip
from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.internet.defer import Deferred

from lobby.runtime.admission import LONGEST_WAIT

#: A body beyond Django's limit is read and discarded up to this size, so that its sender gets the refusal.
MAX_DISCARDED_BYTES = 64 * 1024 * 1024
#: How much may be buffered for a socket whose client has stopped reading.
MAX_BACKLOG_BYTES = 512 * 1024
#: How many frames may wait for their consumer before the socket is no longer read.
MAX_QUEUED_FRAMES = 8
HANDSHAKE_TIMEOUT = LONGEST_WAIT + 5
STOP_TIMEOUT = 1
#: Seconds from the start of a shutdown until the process exits, even if a thread still waits for the
#: database.
EXIT_TIMEOUT = 4


class Request(WebRequest):  # type: ignore[misc]
    """An HTTP request that limits its stored body, and leaves the parsing of forms to Django.

    Twisted's own would store a body of any size, and parse it on the event loop.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "parsePOSTFormSubmission": False})
        self.received = 0

    def process(self) -> None:
        # Daphne would trust this header from any client, and put it in front of every link.
        self.requestHeaders.removeHeader(b"daphne-root-path")
        super().process()

    def handleContentChunk(self, data: bytes) -> None:
        if self.received <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            super().handleContentChunk(data)
        elif self.received > MAX_DISCARDED_BYTES:
            self.channel.transport.abortConnection()
        self.received += len(data)


class Socket(WebSocketProtocol):  # type: ignore[misc]
    """A WebSocket that drops a client who stops reading, and throttles one who floods.

    It registers as the transport's producer, which is how Twisted tells it that the client is behind.
    """

    backlog: int | None = None
    is_throttled = False

    def onOpen(self) -> None:
        super().onOpen()
        # The HTTP request of the handshake is still registered as the producer, which keeps it in memory.
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, True)

    def pauseProducing(self) -> None:
        self.backlog = self.backlog or 0

    def resumeProducing(self) -> None:
        self.backlog = None

    def stopProducing(self) -> None:
        pass

    def sendData(self, data: bytes, *args: Any, **kwargs: Any) -> None:
        if self.backlog is not None:
            self.backlog += len(data)
            if self.backlog > MAX_BACKLOG_BYTES:
                self.dropConnection(abort=True)
                return
        super().sendData(data, *args, **kwargs)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        super().onMessage(payload, isBinary)
        if not self.is_throttled:
            self.throttle()

    def throttle(self) -> None:
        """Stop reading while too many frames are queued, so that a flood delays only its sender."""
        was_throttled, self.is_throttled = (
            self.is_throttled,
            self.application_queue.qsize() > MAX_QUEUED_FRAMES,
        )
        if self.is_throttled and self.state == self.STATE_OPEN:
            self.transport.pauseProducing()
            asyncio.get_running_loop().call_later(0.05, self.throttle)
        elif was_throttled:
            self.transport.resumeProducing()


class Server(server.Server):  # type: ignore[misc]
    def __init__(self, application: Any, endpoints: list[str], announce: Callable[[], None]) -> None:
        self.announce = announce
        super().__init__(
            application,
            endpoints,
            ready_callable=self.install_protocols,
            # A socket may stay for as long as it answers pings, and one that stops is soon seen as gone.
            websocket_timeout=-1,
            # A handshake may wait for its visitor's CPU budget, and Daphne would drop it after 5 seconds.
            websocket_handshake_timeout=HANDSHAKE_TIMEOUT,
            websocket_connect_timeout=HANDSHAKE_TIMEOUT,
            ping_interval=20,
            ping_timeout=15,
        )

    def install_protocols(self) -> None:
        """Make Daphne use this module's `Socket` and `Request`.

        Daphne calls this after it has made its factories, and before it accepts a connection.
        """
        self.ws_factory.protocol = Socket
        build = self.http_factory.buildProtocol

        def build_with_our_requests(address: Any) -> Any:
            channel = build(address)
            channel.requestFactory = Request
            return channel

        self.http_factory.buildProtocol = build_with_our_requests
        self.announce()

    def kill_all_applications(self) -> "Deferred[None]":
        """Cancel every connection's task at shutdown, and exit within EXIT_TIMEOUT.

        Daphne's own method fails on a connection without an application, and then leaves them all running.
        """
        # A forced exit loses nothing, since whatever was acknowledged has been committed.
        exit_timer = threading.Timer(EXIT_TIMEOUT, os._exit, [0])
        exit_timer.daemon = True
        exit_timer.start()
        tasks = [
            task for details in self.connections.values() if (task := details.get("application_instance"))
        ]

        async def cancel() -> None:
            for task in tasks:
                task.cancel()
            if tasks:
                await asyncio.wait(tasks, timeout=STOP_TIMEOUT)

        return Deferred.fromFuture(asyncio.ensure_future(cancel()))

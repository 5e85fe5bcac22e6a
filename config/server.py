"""Daphne, with bounds on what one caller can make it hold, and a clean end."""

import asyncio
import os
import threading
from collections.abc import Callable
from typing import Any

# First, since importing it installs the reactor.
from daphne import server  # isort: skip
from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.internet.defer import Deferred

#: A body beyond Django's limit is read to its end, so that its sender hears the refusal, but not for ever.
LONGEST_DISCARDED = 64 * 1024 * 1024
#: How much may wait for a socket whose reader has stopped.
LONGEST_BACKLOG = 512 * 1024
#: How many frames may wait for their consumer before the socket is no longer read.
LONGEST_QUEUE = 8
STOP_WITHIN = 1
#: Then the process ends, even with a thread that waits for a database which does not answer.
EXIT_WITHIN = 4


class Request(WebRequest):  # type: ignore[misc]
    """Twisted would store a body of any size, and parse it on the event loop."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "parsePOSTFormSubmission": False})
        self.received = 0

    def process(self) -> None:
        # Daphne would believe this from anyone, and put it in front of every link.
        self.requestHeaders.removeHeader(b"daphne-root-path")
        super().process()

    def handleContentChunk(self, data: bytes) -> None:
        if self.received <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            super().handleContentChunk(data)
        elif self.received > LONGEST_DISCARDED:
            self.channel.transport.abortConnection()
        self.received += len(data)


class Socket(WebSocketProtocol):  # type: ignore[misc]
    """It is the transport's producer, which is how Twisted tells it that the reader is behind."""

    backlog: int | None = None
    is_throttled = False

    def onOpen(self) -> None:
        super().onOpen()
        # The HTTP request that this once was is still registered, which also keeps it in memory.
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
            if self.backlog > LONGEST_BACKLOG:
                self.dropConnection(abort=True)
                return
        super().sendData(data, *args, **kwargs)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        super().onMessage(payload, isBinary)
        if not self.is_throttled:
            self.throttle()

    def throttle(self) -> None:
        """Leave a flood in the network's buffers, where it holds up only its sender."""
        was_throttled, self.is_throttled = self.is_throttled, self.application_queue.qsize() > LONGEST_QUEUE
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
            ready_callable=self.get_ready,
            # A socket may stay for as long as it answers pings, and one that stops is soon seen as gone.
            websocket_timeout=-1,
            ping_interval=20,
            ping_timeout=15,
        )

    def get_ready(self) -> None:
        """Daphne makes its factories in `run`, and calls this before it takes a connection."""
        self.ws_factory.protocol = Socket
        build = self.http_factory.buildProtocol

        def build_with_our_requests(address: Any) -> Any:
            channel = build(address)
            channel.requestFactory = Request
            return channel

        self.http_factory.buildProtocol = build_with_our_requests
        self.announce()

    def kill_all_applications(self) -> "Deferred[None]":
        """Daphne's own fails on a connection without an application, and then leaves them all running."""
        # This loses nothing: whatever was acknowledged has been committed.
        last_resort = threading.Timer(EXIT_WITHIN, os._exit, [0])
        last_resort.daemon = True
        last_resort.start()
        tasks = [
            task for details in self.connections.values() if (task := details.get("application_instance"))
        ]

        async def cancel() -> None:
            for task in tasks:
                task.cancel()
            if tasks:
                await asyncio.wait(tasks, timeout=STOP_WITHIN)

        return Deferred.fromFuture(asyncio.ensure_future(cancel()))

"""The site's real sockets, scheduler and jobs, run step by step on the fake clock.

Everything happens on the test's thread, in a fixed order. The event loop runs until it would wait, then the
work that it gave to its thread pools is done, and so on until nothing is left. Only the computer is left out.
"""

import asyncio
import json
import math
import selectors
import time
from collections import deque
from concurrent.futures import Executor, Future

from django.core.asgi import get_asgi_application

from lobby.asgi import Parlour
from lobby.core import arrivals, threads
from lobby.jobs.computer import EngineRunner
from lobby.models import Heartbeat
from lobby.runtime import lists, process
from lobby.runtime.heartbeat import HeartbeatThread
from tests.support.sockets import PAGE_HEADERS


class StoppingSelector(selectors.DefaultSelector):
    """A selector that stops the event loop where it would wait."""

    def select(self, timeout=None):
        if timeout != 0:
            asyncio.get_running_loop().stop()
        return super().select(0)


class QueuedWork(Executor):
    """Stands in for the thread pools, and keeps their work until `Server` runs it."""

    def __init__(self):
        self.queue = deque()

    def submit(self, work, /, *args):
        self.queue.append((future := Future(), work, args))
        return future

    def run_all(self):
        while self.queue:
            future, work, args = self.queue.popleft()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work(*args))
                except Exception as error:
                    future.set_exception(error)


class SteppedHeartbeat(HeartbeatThread):
    """A heartbeat that beats only when `Server` tells it to."""

    def start(self):
        self.ready.set()

    def beat(self):
        self._beat(check_others=True)

    async def stop(self, timeout):
        pass


class Socket:
    """A page's WebSocket."""

    def __init__(self, server, path, query, cookies):
        headers = [*PAGE_HEADERS, (b"cookie", cookies.encode())]
        scope = {"type": "websocket", "path": path, "query_string": query.encode(), "headers": headers}
        self.server, self.frames, self.is_closed = server, deque(), False
        self._incoming = asyncio.Queue()
        self._incoming.put_nowait({"type": "websocket.connect"})
        self.task = server.loop.create_task(server.application(scope, self._incoming.get, self._receive))

    def send(self, frame):
        self._incoming.put_nowait({"type": "websocket.receive", "text": json.dumps(frame)})

    def close(self):
        self.is_closed = True
        self._incoming.put_nowait({"type": "websocket.disconnect", "code": 1000})

    async def _receive(self, message):
        if message["type"] == "websocket.close":
            self.close()
        elif message["type"] == "websocket.send" and not self.is_closed:
            self.frames.append(message["text"])


class Server:
    def __init__(self, clock, monkeypatch):
        self.clock, self.work, began = clock, QueuedWork(), clock.now
        monkeypatch.setattr(time, "monotonic", lambda: (clock.now - began).total_seconds())
        for name, value in vars(threads).items():
            if isinstance(value, Executor):
                monkeypatch.setattr(threads, name, self.work)
        monkeypatch.setattr(process, "HeartbeatThread", SteppedHeartbeat)
        monkeypatch.setattr(EngineRunner, "start", lambda _self: None)
        # A jump of the clock would look like a stall, and the lists' interval depends on real CPU time.
        monkeypatch.setattr(arrivals, "STALL", math.inf)
        monkeypatch.setattr(lists, "MAX_INTERVAL", lists.MIN_INTERVAL)
        self.start()

    def start(self):
        self.loop, self.sockets = asyncio.SelectorEventLoop(StoppingSelector()), []
        self.application = Parlour(get_asgi_application())
        self.loop.call_soon(self.application._get_runtime)
        self.loop.run_forever()
        self.application._runtime.heartbeat.beat()
        self.settle()

    def kill(self):
        """End the server as a crash would: nothing more is written to the database."""
        stopping = self.loop.create_task(self.application.stop())
        for socket in self.sockets:
            socket.is_closed = True
        self.loop.run_forever()
        while tasks := asyncio.all_tasks(self.loop):
            for task in tasks - {stopping}:
                task.cancel()
            self.clock.advance(0.1)
            self.loop.run_forever()
        self.work.queue.clear()
        self.loop.close()

    def connect(self, path, query, cookies):
        self.sockets.append(socket := Socket(self, path, query, cookies))
        return socket

    def settle(self):
        """Do all that can be done without time passing. An exception in a consumer is raised here."""
        self.loop.run_forever()
        while self.work.queue:
            self.work.run_all()
            self.loop.run_forever()
        for socket in [it for it in self.sockets if it.task.done()]:
            self.sockets.remove(socket)
            socket.task.result()

    def advance(self, seconds):
        """Let time pass with the site up. Whatever falls due in it happens at its end."""
        self.clock.advance(seconds)
        Heartbeat.objects.update(beat=self.clock.now, settled=self.clock.now)
        self.application._runtime.heartbeat.beat()
        self.settle()

"""What every socket does: know its caller, count as their presence, and speak JSON."""

import json
import logging
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer

from ..live import threads
from ..live.loops import surviving
from ..live.runtime import Runtime
from ..models import Player
from ..refusals import refusing_outages
from ..rules import Refusal
from .callers import Caller, identify

logger = logging.getLogger(__name__)


class Socket(AsyncWebsocketConsumer):
    # No channel of its own: the process subscribes once, and hands each change to the sockets concerned.
    channel_layer_alias = ""

    runtime: Runtime
    caller: Caller
    player: Player | None = None
    is_open = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.runtime = scope["parlour"]
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.is_open = False
            self.leave()
            if self.player:
                self.runtime.roll.leave(self.player.pk)
                self.runtime.tasks.start(self.note_presence())

    async def dispatch(self, message: Any) -> None:
        # Channels would first visit its one database thread, and wait there behind everyone else.
        await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer

    async def connect(self) -> None:
        try:
            with refusing_outages():
                self.caller = await threads.run(identify, self.scope)
                if self.caller.player:
                    self.player = self.caller.player
                    self.runtime.roll.arrive(self.player.pk)
                    await self.note_presence()
                await self.enter()
        except Refusal:
            await self.close()

    async def enter(self) -> None:
        """Accept the socket and subscribe it, or raise `Refusal`."""
        raise NotImplementedError

    def leave(self) -> None:
        """Undo `enter`, however far that got."""
        raise NotImplementedError

    async def note_presence(self) -> None:
        with surviving("Recording presence"):
            await self.runtime.roll.store()

    async def accept(self, *args: Any, **kwargs: Any) -> None:
        await super().accept(*args, **kwargs)
        self.is_open = True

    async def close(self, *args: Any, **kwargs: Any) -> None:
        self.is_open = False
        await super().close(*args, **kwargs)

    async def tell(self, frame: dict[str, Any]) -> None:
        if self.is_open:
            try:
                await self.send(json.dumps(frame, ensure_ascii=False, separators=(",", ":")))
            except Exception as error:
                # The caller has just gone. Each server reports that with an exception of its own.
                logger.debug("A frame was not sent: %r", error)

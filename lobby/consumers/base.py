"""What all consumers share: presence, limits, moderation, topics and JSON frames."""

import logging
from contextlib import AsyncExitStack, ExitStack
from functools import partial
from typing import Any, ClassVar
from urllib.parse import parse_qs

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.utils import translation
from pydantic_core import to_json

from lobby.core import budgets, refusals
from lobby.core.tasks import log_errors
from lobby.extensions.topics import PLAYER_TOPIC, read_token
from lobby.models import Measure, Player, Switches
from lobby.moderation.sanctions import Sanctions
from lobby.rules import Refusal
from lobby.runtime.process import Runtime
from lobby.runtime.topics import RELOAD, Listener

from .frames import HIDDEN, PING, SYNC, VISIBLE, ApiFrameBuilder, Frame, PageFrameBuilder
from .middleware import Caller
from .token_bucket import TokenBucket

logger = logging.getLogger(__name__)

#: Daphne lets an application close with 1000, or with a code from 3000 up.
CLOSE_FLOODING = 4429
MAX_TOPICS = 10


class BaseConsumer(AsyncWebsocketConsumer):
    """A consumer behind `CallerMiddleware`.

    Its bookkeeping is in the `websocket_*` handlers, so a subclass may override `connect` and `disconnect`
    with or without `super()`. Neither is called for a caller that `authorize` refuses.
    """

    # A socket has no channel of its own, because the in-memory layer scans every channel on each message. The
    # process subscribes once, in `PubSub`. A subclass that needs groups sets this to "default".
    channel_layer_alias: ClassVar[Any] = None

    runtime: Runtime
    caller: Caller
    frames: ApiFrameBuilder | PageFrameBuilder
    #: Callbacks that run once when the socket ends, also if the consumer raises or is cancelled.
    cleanup: ExitStack
    player: Player | None = None
    address: str | None = None
    is_open = False
    _is_authorized = False
    _is_hidden = False
    _listeners: tuple[Listener, ...] = ()

    @property
    def game_id(self) -> str:
        """The game that the page shows, if any."""
        return ""

    @property
    def is_playing(self) -> bool:
        """Whether the caller has a seat in the socket's game, and that game is not over."""
        return False

    @property
    def looking_player_id(self) -> str | None:
        return self.player.pk if self.player and self.is_open and not self._is_hidden else None

    async def authorize(self) -> None:
        """Raise `Refusal` to reject the caller. This runs before `connect`."""
        self.caller.sanctions.refuse(Measure.BAN)

    async def subscribe(self) -> None:
        """Register for updates, and add the reverse to `cleanup`. This runs once `connect` has accepted."""

    def resync(self) -> None:
        """Schedule a full update, for a page that may have missed frames."""

    async def dispatch(self, message: Any) -> None:
        """Call a message's handler without the `close_old_connections` that Channels runs first.

        Channels runs that on its one shared thread, which costs more than a move does. `core.threads` closes
        its own stale connections.
        """
        await getattr(self, get_handler_name(message))(message)

    async def websocket_connect(self, message: Any) -> None:
        scope: Any = self.scope
        self.runtime, self.caller, self.cleanup = scope["parlour"], scope["caller"], scope["cleanup"]
        self.player, self.address = self.caller.player, self.caller.address
        if self.caller.origin:
            query_string = scope.get("query_string", b"")
            self.frames = PageFrameBuilder(self.caller.origin, self.caller.language, query_string)
        else:
            self.frames = ApiFrameBuilder(self.caller.language)
        self.bucket = TokenBucket()
        try:
            self.runtime.connections.add(self)
        except Refusal:
            await self.close()
            return
        self.cleanup.callback(self._unregister)
        if self.player:
            self.runtime.presence.add(self.player.pk)
            await self._save_presence()
        try:
            with refusals.outages_as_refusals():
                await self.authorize()
        except Refusal as refusal:
            await self._refuse_handshake(refusal)
            return
        self._is_authorized = True
        await super().websocket_connect(message)
        if self.is_open:
            await self.subscribe()
            await self._reload_if_visitor_changed()
            self._subscribe_to_topics()
            await self.apply_moderation(self.caller.switches, self.caller.sanctions)
            self.runtime.connections.recheck_if_stale(self.caller.switches)

    async def websocket_receive(self, message: Any) -> None:
        if not self.is_open:
            return
        self.bucket.consume()
        text = message.get("text")
        if self.bucket.is_flooding:
            await self.close(CLOSE_FLOODING)
        elif self.caller.origin and text in {HIDDEN, VISIBLE}:
            self._is_hidden = text == HIDDEN
        elif (payer := budgets.current.get()) and payer.delay():
            async with AsyncExitStack() as admitted:
                try:
                    await admitted.enter_async_context(
                        self.runtime.charging.admission.admit(payer, partial(self._urgent_purpose, text))
                    )
                except Refusal:
                    await self.close(CLOSE_FLOODING)
                else:
                    await self._handle_frame(message)
        else:
            await self._handle_frame(message)

    async def _handle_frame(self, message: Any) -> None:
        text = message.get("text")
        if not (self.caller.origin and text in {PING, SYNC}):
            await super().websocket_receive(message)
        elif not self.bucket.retry_after:
            if text == SYNC:
                self.frames.reset()
                self.resync()
                self.runtime.topics.ask_for(self._listeners)
            await self.send_json(self.frames.pong())

    async def _urgent_purpose(self, text: str | None) -> str | None:
        # A page whose ping is not answered would drop its socket, and so miss the start of a game.
        if text == PING:
            return "pings"
        return "frames" if self.is_playing else None

    async def websocket_disconnect(self, message: Any) -> None:
        self.cleanup.close()
        if not self._is_authorized:
            raise StopConsumer
        await super().websocket_disconnect(message)

    async def accept(self, *args: Any, **kwargs: Any) -> None:
        await super().accept(*args, **kwargs)
        self.is_open = True

    async def close(self, *args: Any, **kwargs: Any) -> None:
        self.is_open = False
        await super().close(*args, **kwargs)

    async def send_json(self, frame: Frame | None) -> None:
        """Send a frame as JSON, unless it is None or the socket is closed."""
        if frame:
            await self.send_text(to_json(frame).decode())

    async def send_text(self, text: str | None) -> None:
        """Send a serialised frame, unless it is None or the socket is closed."""
        if text and self.is_open:
            try:
                await self.send(text)
            except Exception as error:
                # The client has just disconnected. Each server reports that with an exception of its own.
                logger.debug("A frame was not sent: %r", error)

    async def close_with_refusal(self, refusal: Refusal) -> None:
        if self.is_open:
            with self.language():
                frame = self.frames.closed(refusal, getattr(self, "kind_name", None))
            await self.send_json(frame)
            await self.close()

    async def apply_moderation(self, switches: Switches, sanctions: Sanctions) -> None:
        # A frame that is built counts as sent, so build none for a socket that is still opening.
        if not self.is_open:
            return
        for ban in sanctions.refusals(Measure.BAN):
            await self.close_with_refusal(ban)
        with self.language():
            frame = self.frames.notices(switches, sanctions)
        await self.send_json(frame)

    def language(self) -> translation.override:
        return translation.override(self.caller.language)

    async def after_departure(self) -> None:
        """Record that a player's socket has ended. This runs in the background."""
        await self._save_presence()

    async def _refuse_handshake(self, refusal: Refusal) -> None:
        if self.caller.origin and refusal.code != "unavailable":
            # A browser cannot learn why a handshake failed, so accept it and send the reason.
            await self.accept()
            await self._reload_if_visitor_changed()
            await self.close_with_refusal(refusal)
        else:
            await self.close()

    def _topics(self) -> list[tuple[str, str]]:
        """Return the id and the digest of each topic for which the page passes a token, as `?topic=`."""
        query = parse_qs(self.scope.get("query_string", b"").decode("latin-1"))
        return list(filter(None, map(read_token, query.get("topic", [])[:MAX_TOPICS])))

    async def _reload_if_visitor_changed(self) -> None:
        """Reload a page that was made for another player, as after a sign-in or a sign-out."""
        own = f"{PLAYER_TOPIC}:{self.player.pk}" if self.player else None
        if any(it.startswith(f"{PLAYER_TOPIC}:") and it != own for it, _digest in self._topics()):
            await self.send_json(RELOAD)

    def _subscribe_to_topics(self) -> None:
        for topic_id, digest in self._topics():
            listener = Listener(topic_id, self, self.caller.language, digest, self.game_id)
            self._listeners += (listener,)
            self.runtime.topics.add(listener)
            self.cleanup.callback(self.runtime.topics.discard, listener)

    async def _save_presence(self) -> None:
        with log_errors("Recording presence"):
            await self.runtime.presence.save()

    def _unregister(self) -> None:
        self.is_open = False
        self.runtime.connections.remove(self)
        if self.player:
            self.runtime.presence.remove(self.player.pk)
            self.runtime.tasks.start(self.after_departure())

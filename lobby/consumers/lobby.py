from django.utils import translation

from ..pages.lists import Lists
from .base import Socket
from .frames import PING, SYNC, SentParts


class LobbyConsumer(Socket):
    """The front page's socket, which keeps its lists current."""

    async def enter(self) -> None:
        self.sent = SentParts()
        await self.accept()
        self.runtime.feed.readers.add(self)
        self.runtime.feed.changed.set()

    def leave(self) -> None:
        self.runtime.feed.readers.discard(self)

    async def show(self, lists: Lists) -> None:
        with translation.override(self.caller.language):
            parts = self.sent.changed(lists.render(self.player))
        if parts:
            await self.tell({"type": "parts", "parts": parts})

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if text_data in {PING, SYNC}:
            await self.tell({"type": "pong"})

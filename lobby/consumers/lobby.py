from ..pages.lists import Lists
from .base import Socket


class LobbyConsumer(Socket):
    """The front page's socket, which keeps its lists current."""

    async def enter(self) -> None:
        await self.accept()
        self.runtime.feed.readers.add(self)
        self.resync()

    def leave(self) -> None:
        self.runtime.feed.readers.discard(self)

    def resync(self) -> None:
        self.runtime.feed.changed.set()

    async def show(self, lists: Lists) -> None:
        with self.language():
            parts = lists.render(self.player)
        await self.tell(self.frames.patching(parts))

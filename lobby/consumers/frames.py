"""What a game's socket is sent: the API's state for a program, or the changed parts of a page."""

from typing import Any, Protocol

from ..pages import table
from ..rules import Refusal
from ..snapshots import Snapshot
from ..state import state_of

Frame = dict[str, Any]
#: What a page sends to learn that its socket still works, and after sleeping, to be sent everything again.
PING, SYNC = "ping", "sync"


class Frames(Protocol):
    def showing(self, live: Snapshot, you: int | None) -> Frame | None:
        """What brings the viewer up to date. None if they are."""

    def closing(self, refusal: Refusal) -> Frame | None:
        """What tells the viewer that the game is gone, or no longer theirs to see."""

    def forget(self) -> None:
        """Make the next showing complete."""


class StateFrames:
    def __init__(self) -> None:
        self._shown: object = None

    def showing(self, live: Snapshot, you: int | None) -> Frame | None:
        news = live.game.version, {seat: there.present for seat, there in live.presence.items()}
        if news == self._shown:
            return None
        self._shown = news
        return {"type": "state", **state_of(live, you)}

    def closing(self, refusal: Refusal) -> Frame | None:
        return {"type": "gone"} if refusal.code == "game_gone" else None

    def forget(self) -> None:
        self._shown = None


class SentParts:
    """Remembers what a page holds, so that only what changed is sent."""

    def __init__(self) -> None:
        self._hashes: dict[str, int] = {}

    def changed(self, parts: dict[str, str]) -> dict[str, str]:
        before, self._hashes = self._hashes, {name: hash(html) for name, html in parts.items()}
        return {name: html for name, html in parts.items() if before.get(name) != self._hashes[name]}


class PageFrames:
    def __init__(self, kind_name: str, origin: str) -> None:
        self._kind_name = kind_name
        self._origin = origin
        self._shown: object = None
        self._sent = SentParts()

    def showing(self, live: Snapshot, you: int | None) -> Frame | None:
        if live.stamp == self._shown:
            return None
        self._shown = live.stamp
        page = table.render(live, you, self._origin)
        return {"type": "parts", "parts": self._sent.changed(page.parts), "title": page.title}

    def closing(self, refusal: Refusal) -> Frame | None:
        page = table.render_closed(self._kind_name, refusal)
        return {"type": "closed", "parts": page.parts, "title": page.title}

    def forget(self) -> None:
        self._shown = None
        self._sent = SentParts()

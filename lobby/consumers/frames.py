"""Builds the frames for one socket: the API's state for a program, or the changes to a page."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any
from urllib.parse import parse_qsl

from django.utils import translation
from pydantic_core import to_json

from lobby.core.refusals import as_json
from lobby.models import Switches
from lobby.moderation.sanctions import Sanctions
from lobby.play.serializers import serialize_game
from lobby.play.snapshots import Snapshot
from lobby.rendering import banner, game_page, updates
from lobby.rendering.game_page import GamePage
from lobby.rules import Refusal
from lobby.runtime.rooms import FrameCache

Frame = dict[str, Any]
#: A page sends PING as a keepalive, and SYNC to ask for a full update.
PING, SYNC = "ping", "sync"
#: A game's page sends these when its player stops and starts looking at it.
HIDDEN, VISIBLE = "hidden", "visible"


class ApiFrameBuilder:
    """Builds a program's frames. It has the same methods as `PageFrameBuilder`."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._last_sent: object = None
        self._notices: list[str] = []

    def game(self, snapshot: Snapshot, you: int | None, cache: FrameCache) -> str | None:
        current = (
            snapshot.game.version,
            {seat: presence.present for seat, presence in snapshot.presence.items()},
        )
        if current == self._last_sent:
            return None
        self._last_sent, key = current, ("api", you, self._language)
        if key not in cache:
            with _in_language(self._language):
                cache[key] = to_json({"type": "state", **serialize_game(snapshot, you)}).decode()
        return str(cache[key])

    def parts(self, parts: dict[str, str]) -> Frame | None:
        return None

    def notices(self, switches: Switches, sanctions: Sanctions) -> Frame | None:
        before, self._notices = self._notices, banner.notices(switches, sanctions)
        return {"type": "notices", "notices": self._notices} if self._notices != before else None

    def closed(self, refusal: Refusal, kind_name: str | None) -> Frame | None:
        if refusal.code == "banned":
            return {"type": "error", **as_json(refusal)}
        return {"type": "gone"} if refusal.code == "game_gone" else None

    def pong(self) -> Frame:
        return {"type": "pong"}

    def reset(self) -> None:
        self._last_sent = None


class PageFrameBuilder:
    """Builds a page's frames. The query string says what it shows: the game's `state`, and any `banner`."""

    def __init__(self, origin: str, language: str, query_string: bytes) -> None:
        query = dict(parse_qsl(query_string.decode("latin-1"), keep_blank_values=True))
        self._origin, self._language = origin, language
        self._page: GamePage | None = None
        self._initial_state = query.get("state", "")
        self._sent = {"banner": ""} if query.get("banner") == "0" else {}

    def game(self, snapshot: Snapshot, you: int | None, cache: FrameCache) -> str | None:
        """Return the JSON that brings the viewer up to date, or None if nothing changed."""
        shown = self._page.state if self._page else self._initial_state
        key = "page", you, self._language, self._origin, shown, self._page is None
        if key not in cache:
            with _in_language(self._language):
                page = GamePage(snapshot, you, self._origin)
                frame = updates.between(self._page, page) if self._page else updates.since_state(shown, page)
                # With nothing to send, the page still shows the older snapshot.
                cache[key] = (page, to_json(frame).decode()) if frame else (self._page or page, None)
        built: tuple[GamePage, str | None] = cache[key]
        self._page, text = built
        return text

    def parts(self, parts: dict[str, str]) -> Frame | None:
        """Return a frame with those of a page's parts that changed, or None if none did."""
        changed = {name: html for name, html in parts.items() if html != self._sent.get(name)}
        self._sent |= changed
        return {"type": "parts", "parts": changed} if changed else None

    def notices(self, switches: Switches, sanctions: Sanctions) -> Frame | None:
        """Return a frame with the site's announcement and the viewer's sanctions, if they changed."""
        return self.parts({"banner": banner.render(switches, sanctions)})

    def closed(self, refusal: Refusal, kind_name: str | None) -> Frame | None:
        """Return the last frame, which says why the socket is being closed."""
        page = game_page.render_closed(kind_name, refusal)
        return {"type": "closed", "parts": page.parts, "title": page.title}

    def pong(self) -> Frame:
        """Return a pong that names the state the page should be in, so that it notices a missed frame."""
        return {"type": "pong", "after": self._page.state} if self._page else {"type": "pong"}

    def reset(self) -> None:
        """Forget what was sent, so that the next frame is complete."""
        self._page, self._initial_state, self._sent = None, "", {}


def _in_language(language: str) -> AbstractContextManager[object]:
    """Switch the language only if it differs, since this runs for each viewer at each move."""
    return nullcontext() if language == translation.get_language() else translation.override(language)

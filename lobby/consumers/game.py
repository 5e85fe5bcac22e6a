import math
from typing import Any, ClassVar

from django.utils import translation
from pydantic import ValidationError

from .. import actions, notices, refusals, snapshots, wire
from ..actions.dispatch import ACTION
from ..live import threads
from ..rules import Refusal, gettext_noop
from ..snapshots import Snapshot
from ..text import is_text
from ..upkeep import retention
from .base import Socket
from .frames import PING, SYNC, Frames, PageFrames, StateFrames


class GameConsumer(Socket):
    """One viewer's socket on one game. A kind subclasses it and routes `<kind>/<game_id>/` to it."""

    kind_name: ClassVar[str]

    frames: Frames
    version = 0
    seat: int | None = None

    @property
    def game_id(self) -> str:
        return str(self.scope["url_route"]["kwargs"]["game_id"])

    async def enter(self) -> None:
        origin = self.caller.origin
        self.frames = PageFrames(self.kind_name, origin) if origin else StateFrames()
        try:
            live = await threads.run(snapshots.load, self.game_id, self.kind_name)
            live.admit(self.player)
        except Refusal as refusal:
            if not origin:
                raise
            # A browser cannot learn why a handshake failed, so a page is let in to be told.
            await self.accept()
            await self.turn_away(refusal)
            return
        await self.accept()
        self.runtime.hub.add(self.game_id, self)
        await self.show(live)
        # Read again now that it is subscribed, so that no change falls between the two.
        self.runtime.hub.refresh(self.game_id)
        self.runtime.tasks.start(self.announce_presence())

    def leave(self) -> None:
        self.runtime.hub.discard(self.game_id, self)

    async def note_presence(self) -> None:
        await super().note_presence()
        await self.announce_presence()

    async def announce_presence(self) -> None:
        if self.seat is not None:
            await notices.announce_now(self.game_id)

    async def show(self, live: Snapshot) -> None:
        if not self.is_open or live.game.version < self.version:
            return
        self.version = live.game.version
        try:
            self.seat = live.admit(self.player)
        except Refusal:
            await self.turn_away(refusals.game_full())
            return
        with translation.override(self.caller.language):
            frame = self.frames.showing(live, self.seat)
        if frame:
            await self.tell(frame)
            if retention.awaits_result(live, self.seat):
                await threads.run(retention.note_shown, live, self.seat)

    async def show_gone(self) -> None:
        if self.is_open:
            await self.turn_away(refusals.game_gone())

    async def turn_away(self, refusal: Refusal) -> None:
        with translation.override(self.caller.language):
            frame = self.frames.closing(refusal)
        if frame:
            await self.tell(frame)
        await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.caller.origin and text_data in {PING, SYNC}:
            await self.tell({"type": "pong"})
            if text_data == SYNC:
                self.frames.forget()
                self.runtime.hub.refresh(self.game_id)
            return
        ref: dict[str, Any] = {}
        try:
            if text_data is None:
                raise Refusal("bad_request", gettext_noop("Send JSON in a text frame."))
            sent = wire.read_json(text_data)
            ref = _ref_in(sent)
            await self.act(sent, ref)
        except Refusal as refusal:
            with translation.override(self.caller.language):
                frame = {"type": "error", **refusals.as_json(refusal), **ref}
            await self.tell(frame)

    async def act(self, sent: Any, ref: dict[str, Any]) -> None:
        wire.require_text(sent)
        try:
            action = ACTION.validate_python(sent)
        except ValidationError as error:
            raise wire.wrong_shape(error.errors()) from None
        if self.player is None:
            raise refusals.not_a_player()
        cancelling = action.action == "cancel"
        if cancelling:
            # The notice of the deletion would close this socket before its acknowledgement.
            self.leave()
        try:
            with refusals.refusing_outages():
                live = await threads.run(
                    actions.perform, self.game_id, self.player, action, address=self.caller.address
                )
        finally:
            if cancelling:
                self.runtime.hub.add(self.game_id, self)
                self.runtime.hub.refresh(self.game_id)
        if live:
            await self.show(live)
        if ref:
            await self.tell({"type": "ack", **ref})


def _ref_in(sent: Any) -> dict[str, Any]:
    """The caller's `ref`, if it has one that can be sent back."""
    ref = sent.get("ref") if isinstance(sent, dict) else None
    match ref:
        case str() if is_text(ref):
            return {"ref": ref}
        case int() | float() if isinstance(ref, int) or math.isfinite(ref):
            return {"ref": ref}
    return {}

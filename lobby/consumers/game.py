import math
import time
from typing import Any, ClassVar

from .. import actions, metrics, notices, refusals, snapshots, wire
from ..actions.dispatch import Action, read_action
from ..live import threads
from ..models import Player
from ..notices import Notice
from ..rules import Refusal, gettext_noop
from ..snapshots import Snapshot
from ..text import is_text
from ..upkeep import retention
from .base import Socket


class GameConsumer(Socket):
    """One viewer's socket on one game. A kind subclasses it and routes `<kind>/<game_id>/` to it."""

    kind_name: ClassVar[str]

    version = 0
    seat: int | None = None

    @property
    def game_id(self) -> str:
        return str(self.scope["url_route"]["kwargs"]["game_id"])

    async def enter(self) -> None:
        live = await threads.run(snapshots.load, self.game_id, self.kind_name)
        live.admit(self.player)
        await self.accept()
        self.runtime.hub.add(self.game_id, self)
        await self.show(live)
        # Read again now that it is subscribed, so that no change falls between the two.
        self.resync()
        self.announce_presence()

    def leave(self) -> None:
        self.runtime.hub.discard(self.game_id, self)

    def resync(self) -> None:
        self.runtime.hub.refresh(self.game_id)

    async def note_departure(self) -> None:
        await super().note_departure()
        self.announce_presence()

    def announce_presence(self) -> None:
        if self.seat is not None:
            self.runtime.post.add(Notice({self.game_id: notices.ANY}))

    async def show(self, live: Snapshot) -> None:
        if not self.is_open or live.game.version < self.version:
            return
        self.version = live.game.version
        try:
            self.seat = live.admit(self.player)
        except Refusal:
            await self.turn_away(refusals.game_full())
            return
        with self.language():
            frame = self.frames.showing(live, self.seat)
        await self.tell(frame)
        if frame and retention.awaits_result(live, self.seat):
            await threads.run(retention.note_shown, live, self.seat)

    async def show_gone(self) -> None:
        await self.turn_away(refusals.game_gone())

    async def turn_away(self, refusal: Refusal, kind_name: str | None = None) -> None:
        await super().turn_away(refusal, self.kind_name)

    async def hear(self, text: str | None) -> None:
        ref: dict[str, Any] = {}
        try:
            if text is None:
                raise Refusal("bad_request", gettext_noop("Send JSON in a text frame."))
            sent = wire.read_json(text)
            ref = _ref_in(sent)
            if self.allowance.wait:
                raise refusals.rate_limited(self.allowance.wait)
            action = read_action(sent)
            if self.player is None:
                raise refusals.not_a_player()
            await self.act(self.player, action, ref)
        except Refusal as refusal:
            with self.language():
                frame = {"type": "error", **refusals.as_json(refusal), **ref}
            await self.tell(frame)

    async def act(self, player: Player, action: Action, ref: dict[str, Any]) -> None:
        hub, notice, started = self.runtime.hub, Notice(), time.perf_counter()

        def perform() -> Snapshot | None:
            with notices.holding(notice), refusals.refusing_outages():
                known = hub.known(self.game_id)
                return actions.perform(self.game_id, player, action, address=self.address, known=known)

        try:
            if live := await threads.run_write(perform):
                await hub.publish(live)
            if ref:
                await self.tell({"type": "ack", **ref})
        finally:
            # Also after a refusal, which may have applied a deadline first.
            if notice.games:
                self.runtime.post.add(notice)
        if action.action == "move" and notice.games:
            self.allowance.refund()
            metrics.move_seconds.observe(time.perf_counter() - started)


def _ref_in(sent: Any) -> dict[str, Any]:
    """The caller's `ref`, if it has one that can be sent back."""
    ref = sent.get("ref") if isinstance(sent, dict) else None
    match ref:
        case str() if is_text(ref):
            return {"ref": ref}
        case int() | float() if isinstance(ref, int) or math.isfinite(ref):
            return {"ref": ref}
    return {}

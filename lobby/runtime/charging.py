"""Serves an ASGI request or socket on its visitor's budget: it is admitted, and then measured."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

from lobby.core import budgets
from lobby.rules import Refusal

from .admission import Admission
from .payers import Payers, urgent_purpose

#: Seconds of CPU that are spent where they cannot be measured, in the web server's own code.
REQUEST_OVERHEAD, FRAME_OVERHEAD = 0.0005, 0.0001


class Charging:
    def __init__(self) -> None:
        self.admission, self._payers = Admission(), Payers()

    async def serve(
        self, application: Callable[..., Awaitable[None]], scope: Any, receive: Any, send: Any
    ) -> Refusal | None:
        """Call the application, or return the refusal for a visitor who has waited too long."""
        payer, has_received = await self._payers.identify(scope), False
        admitted = AsyncExitStack()

        async def receive_frame() -> Any:
            """Receive a frame. The handshake ends the socket's turn, and the consumer admits each frame."""
            nonlocal has_received
            if has_received:
                await admitted.aclose()
            message, has_received = await receive(), True
            payer.charge(FRAME_OVERHEAD)
            return message

        async def call() -> None:
            await application(scope, receive_frame if scope["type"] == "websocket" else receive, send)

        with budgets.paid_by(payer):
            async with admitted:
                purpose = partial(urgent_purpose, scope, payer)
                try:
                    await admitted.enter_async_context(self.admission.admit(payer, purpose))
                except Refusal as refusal:
                    return refusal
                payer.charge(REQUEST_OVERHEAD)
                await budgets.measured(call(), payer)
        return None

"""The action objects that forms, sockets and the API all send, and the function that each one calls."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictFloat,
    StrictInt,
    StrictStr,
    TypeAdapter,
    ValidationError,
)

from lobby.core import json_input
from lobby.models import Offer, Player
from lobby.play.snapshots import Snapshot

from . import chat, endings, hints, moves, offers, reports


class _Action(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    ref: StrictStr | StrictInt | StrictFloat | None = Field(None, description="Echoed on a socket.")
    key: StrictStr | None = Field(
        None, max_length=64, description="With the same key, a chat message, offer or answer happens once."
    )


class MoveAction(_Action):
    action: Literal["move"]
    move: str
    turn: int | None = None


class ChatAction(_Action):
    action: Literal["chat"]
    text: str


class InvitationAction(_Action):
    action: Literal["set_invitation"]
    text: str = ""


class AnswerAction(_Action):
    action: Literal["accept", "decline"]
    offer: int


class ReportAction(_Action):
    action: Literal["report"]
    text: str
    message: int | None = None


class PlainAction(_Action):
    action: Literal[
        "resign",
        "abort",
        "cancel",
        "claim",
        "offer_draw",
        "offer_takeback",
        "offer_rematch",
        "hint",
        "mute",
        "unmute",
        "block",
    ]


Action = Annotated[
    MoveAction | ChatAction | InvitationAction | AnswerAction | ReportAction | PlainAction,
    Field(discriminator="action"),
]
_ACTION: TypeAdapter[Action] = TypeAdapter(Action)

_PLAIN: dict[str, Callable[[str, Player], Snapshot | None]] = {
    "resign": endings.resign,
    "abort": endings.abort,
    "cancel": endings.cancel,
    "claim": endings.claim,
    "hint": hints.ask_for_hint,
    "mute": partial(chat.mute_opponent, muted=True),
    "unmute": partial(chat.mute_opponent, muted=False),
    "block": reports.block_opponent,
}


def read_action(sent: Any) -> Action:
    """The action in a value that came from JSON or a form, or `bad_request`."""
    json_input.require_text(sent)
    try:
        return _ACTION.validate_python(sent)
    except ValidationError as error:
        raise json_input.wrong_shape(error.errors()) from None


def perform(game_id: str, player: Player, action: Action, *, address: str | None = None) -> Snapshot | None:
    """Carry out an action, and return the game after it: None if it was cancelled."""
    if isinstance(action, MoveAction):
        return moves.play(game_id, player, action.move, action.turn)
    if isinstance(action, ChatAction):
        return chat.send_message(game_id, player, action.text, address=address, key=action.key)
    match action:
        case InvitationAction():
            return chat.set_invitation(game_id, player, action.text, address=address)
        case AnswerAction():
            accept = action.action == "accept"
            return offers.answer_offer(
                game_id, player, action.offer, accept=accept, address=address, key=action.key
            )
        case ReportAction():
            return reports.report(game_id, player, action.text, action.message, address=address)
        case PlainAction() if action.action in _PLAIN:
            return _PLAIN[action.action](game_id, player)
    what = Offer(action.action.removeprefix("offer_"))
    return offers.make_offer(game_id, player, what, address=address, key=action.key)

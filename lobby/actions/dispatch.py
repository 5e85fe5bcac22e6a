"""The action objects that forms, sockets and the API all send, and the function that each one calls."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt, StrictStr, TypeAdapter

from ..models import Offer, Player
from ..snapshots import Snapshot
from . import chat, endings, moves, offers


class _Action(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    ref: StrictStr | StrictInt | StrictFloat | None = Field(None, description="Echoed on a socket.")


class MoveAction(_Action):
    action: Literal["move"]
    move: str
    turn: int | None = None


class ChatAction(_Action):
    action: Literal["chat"]
    text: str


class AnswerAction(_Action):
    action: Literal["accept", "decline"]
    offer: int


class PlainAction(_Action):
    action: Literal["resign", "abort", "cancel", "claim", "offer_draw", "offer_takeback", "offer_rematch"]


Action = Annotated[MoveAction | ChatAction | AnswerAction | PlainAction, Field(discriminator="action")]
ACTION: TypeAdapter[Action] = TypeAdapter(Action)

_ENDINGS: dict[str, Any] = {
    "resign": endings.resign,
    "abort": endings.abort,
    "cancel": endings.cancel,
    "claim": endings.claim,
}


def perform(game_id: str, player: Player, action: Action, *, address: str | None = None) -> Snapshot | None:
    """Carry out an action, and return the game after it: None if it was cancelled."""
    match action:
        case MoveAction():
            return moves.play(game_id, player, action.move, action.turn)
        case ChatAction():
            return chat.say(game_id, player, action.text, address=address)
        case AnswerAction():
            accept = action.action == "accept"
            return offers.answer_offer(game_id, player, action.offer, accept=accept, address=address)
        case PlainAction() if action.action in _ENDINGS:
            return _ENDINGS[action.action](game_id, player)  # type: ignore[no-any-return]
    return offers.make_offer(game_id, player, Offer(action.action.removeprefix("offer_")), address=address)

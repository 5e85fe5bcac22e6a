"""The bodies of calls and of their answers. A game's state is in `lobby.state`."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from ..actions import Terms
from ..clocks import TimeControl
from ..rules import Refusal, gettext_noop
from ..state import PlayerJson, TermsJson


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class NewPlayer(Strict):
    name: str | None = Field(None, description="Without one, the player gets a friendly name.")


class Bank(Strict):
    initial: int
    increment: int


class PerMove(Strict):
    per_move: int


class NewGame(Strict):
    kind: str
    options: dict[str, Any] | None = Field(None, description="`GET kinds` has each kind's schema.")
    opponent: str = Field("anyone", description="`anyone`, `invite` or `computer`.")
    level: str | None = Field(None, description="The computer's.")
    first: str | None = Field(None, description="`creator`, `joiner` or `random`.")
    time_control: Bank | PerMove | None = Field(None, description="In whole seconds.")
    watchable: bool = False
    rated: bool = False
    message: str | None = Field(None, description="The first chat message.")

    def terms(self) -> Terms:
        if self.rated:
            raise Refusal("bad_option", gettext_noop("This site has no rated games."))
        control = None
        match self.time_control:
            case Bank(initial=initial, increment=increment):
                control = TimeControl(initial, increment)
            case PerMove(per_move=seconds):
                control = TimeControl(seconds)
        return Terms(
            kind=self.kind,
            options=self.options or {},
            opponent=self.opponent,
            level=self.level,
            first=self.first,
            time_control=control,
            watchable=self.watchable,
            message=self.message or "",
        )


class RefusalJson(TypedDict):
    code: str
    message: str


class TokenJson(TypedDict):
    id: str
    name: str
    token: str


class ProfileJson(TypedDict):
    id: str
    name: str
    ratings: dict[str, Any]


class KindJson(TypedDict):
    kind: str
    options: dict[str, Any]
    levels: list[str]


class KindsJson(TypedDict):
    kinds: list[KindJson]


class ListingJson(TypedDict):
    id: str
    kind: str
    options: dict[str, Any]
    terms: TermsJson
    created: str
    message: str | None
    players: list[PlayerJson | None]


class ListJson(TypedDict):
    games: list[ListingJson]
    next: str | None

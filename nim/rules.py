"""The rules of Nim. A move is the number of stones taken, and whoever takes the last one loses."""

import re
from dataclasses import dataclass, replace
from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from lobby import rules
from lobby.notation import plain
from lobby.rules import Outcome, Refusal, gettext_noop

MOST = 50
Count = Annotated[int, Field(ge=1, le=MOST)]
_MOVE = re.compile(r"(?:([0-9]{1,200}) *: *)?(-?[0-9]{1,200})")


class Options(rules.Options):
    piles: list[Count] | None = Field(
        None, min_length=1, max_length=1, description="The stones in the pile. Null deals 10 to 29."
    )
    max_take: Count | None = Field(None, description="The most that one move takes. Null deals 2 to 6.")
    last_stone: Literal["loses"] = Field("loses", description="What taking the last stone does.")

    @model_validator(mode="after")
    def _there_is_a_game(self) -> Self:
        if self.piles and sum(self.piles) < 2:
            raise Refusal("bad_option", gettext_noop("A game needs at least 2 jewels."))
        return self

    def dealt(self, rng: Random) -> Self:
        deal = {"piles": self.piles or [rng.randint(10, 29)], "max_take": self.max_take or rng.randint(2, 6)}
        return self.model_copy(update=deal)

    def start(self) -> "Position":
        if not (self.piles and self.max_take):
            raise ValueError("Deal the options before starting a game.")
        return Position(self.piles[0], self.max_take)


@dataclass(frozen=True)
class View:
    piles: list[int]
    moves: list[str]


@dataclass(frozen=True)
class Position(rules.Position):
    stones: int
    max_take: int
    moves: tuple[str, ...] = ()

    def read(self, text: str) -> str:
        match = _MOVE.fullmatch(plain(text))
        if match is None:
            raise Refusal("bad_move", gettext_noop("A move is the number of jewels to take, like 2."))
        pile, take = int(match[1] or 1), int(match[2])
        return str(take) if pile == 1 else f"{pile}:{take}"

    def to_act(self) -> tuple[int, ...]:
        return (len(self.moves) % 2,)

    def apply(self, seat: int, move: str) -> Self:
        if ":" in move:
            raise Refusal("bad_take", gettext_noop("There is only one pile."))
        most = min(self.stones, self.max_take)
        if not 1 <= int(move) <= most:
            raise Refusal("bad_take", gettext_noop("You can take from 1 to %(most)s."), most=most)
        return replace(self, stones=self.stones - int(move), moves=(*self.moves, move))

    def outcome(self) -> Outcome | None:
        if self.stones > 1:
            return None
        (waiting,) = self.to_act()
        return Outcome(1 - waiting if self.stones == 1 else waiting, "last_stone")

    def view(self, viewer: int | None, *, over: bool) -> View:
        return View(piles=[self.stones], moves=list(self.moves))

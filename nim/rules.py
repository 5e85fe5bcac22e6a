"""The rules of Nim. A move is the number taken (`3`), after its pile if there are several (`2:3`)."""

import re
from dataclasses import dataclass, replace
from random import Random
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from lobby import rules
from lobby.notation import plain
from lobby.rules import Outcome, Refusal, gettext_noop

MOST = 50
Count = Annotated[int, Field(ge=1, le=MOST)]
_MOVE = re.compile(r"(?:([0-9]{1,200}) *: *)?(-?[0-9]{1,200})")


class Options(rules.Options):
    piles: list[Count] | None = Field(
        None, min_length=1, max_length=5, description="The stones in each pile. Null deals one of 10 to 29."
    )
    max_take: Count | None = Field(None, description="The most that one move takes. Null deals 2 to 6.")
    last_stone: Literal["loses", "wins"] = Field("loses", description="What taking the last stone does.")

    @model_validator(mode="after")
    def _check_total(self) -> Self:
        if self.piles and sum(self.piles) < 2:
            raise Refusal("bad_option", gettext_noop("A game needs at least 2 jewels."))
        return self

    def dealt(self, rng: Random) -> Self:
        deal = {"piles": self.piles or [rng.randint(10, 29)], "max_take": self.max_take or rng.randint(2, 6)}
        return self.model_copy(update=deal)

    def start(self) -> "Position":
        if not (self.piles and self.max_take):
            raise ValueError("Deal the options before starting a game.")
        return Position(tuple(self.piles), self.max_take, last_wins=self.last_stone == "wins")


class Take(NamedTuple):
    #: The pile's index, counted from 0.
    pile: int
    stones: int

    @classmethod
    def named(cls, move: str) -> "Take":
        """Return the take of a move that is known to be well formed."""
        pile, _colon, stones = move.rpartition(":")
        return cls(int(pile or 1) - 1, int(stones))


@dataclass(frozen=True)
class View:
    piles: list[int]
    moves: list[str]


@dataclass(frozen=True)
class Position(rules.Position):
    piles: tuple[int, ...]
    max_take: int
    last_wins: bool = False
    moves: tuple[str, ...] = ()

    @classmethod
    def from_view(cls, options: Options, view: View) -> "Position":
        """Return the position that a view shows. Nim has no secrets, so a view has all of it."""
        return replace(options.start(), piles=tuple(view.piles), moves=tuple(view.moves))

    def read(self, text: str) -> str:
        match = _MOVE.fullmatch(plain(text))
        if len(self.piles) > 1 and not (match and match[1]):
            raise Refusal("bad_move", gettext_noop("A move is a pile and the number to take, like 2:3."))
        if match is None:
            raise Refusal("bad_move", gettext_noop("A move is the number of jewels to take, like 2."))
        return self.spell(Take(int(match[1] or 1) - 1, int(match[2])))

    def spell(self, take: Take) -> str:
        return f"{take.pile + 1}:{take.stones}" if take.pile or len(self.piles) > 1 else str(take.stones)

    def to_act(self) -> tuple[int, ...]:
        return (len(self.moves) % 2,)

    def most(self, pile: int) -> int:
        return min(self.piles[pile], self.max_take)

    def takes(self) -> list[Take]:
        return [Take(pile, n + 1) for pile in range(len(self.piles)) for n in range(self.most(pile))]

    def apply(self, seat: int, move: str) -> Self:
        take = Take.named(move)
        if not 0 <= take.pile < len(self.piles):
            raise Refusal("bad_take", gettext_noop("There is no such pile."))
        if not (most := self.most(take.pile)):
            raise Refusal("bad_take", gettext_noop("That pile is empty. Take from another."))
        if not 1 <= take.stones <= most:
            raise Refusal("bad_take", gettext_noop("You can take from 1 to %(most)s."), most=most)
        return self.after(take)

    def after(self, take: Take) -> Self:
        """Return the position after a take, which must be one of `takes()`."""
        piles = tuple(n - take.stones if pile == take.pile else n for pile, n in enumerate(self.piles))
        return replace(self, piles=piles, moves=(*self.moves, self.spell(take)))

    def outcome(self) -> Outcome | None:
        (waiting,), left = self.to_act(), sum(self.piles)
        if self.last_wins:
            return None if left else Outcome(1 - waiting, "last_stone")
        return None if left > 1 else Outcome(1 - waiting if left else waiting, "last_stone")

    def view(self, viewer: int | None, *, over: bool) -> View:
        return View(piles=list(self.piles), moves=list(self.moves))

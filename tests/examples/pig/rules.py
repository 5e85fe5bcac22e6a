from dataclasses import dataclass, replace

from pydantic import Field

from lobby import rules
from lobby.notation import plain
from lobby.rules import CHANCE, Outcome, Refusal, gettext_noop

DIE = dict.fromkeys("123456", 1)


class Options(rules.Options):
    goal: int = Field(30, ge=3, le=100)

    def start(self):
        return Position(self.goal)


@dataclass(frozen=True)
class Position(rules.Position):
    goal: int
    scores: tuple[int, int] = (0, 0)
    mover: int = 0
    at_stake: int = 0
    #: Each turn begins with a roll.
    is_rolling: bool = True

    def read(self, text):
        if plain(text) not in {"roll", "hold"}:
            raise Refusal("bad_move", gettext_noop("A move is roll or hold."))
        return plain(text)

    def to_act(self):
        return (self.mover,)

    def legal_moves(self, seat):
        return ["roll", "hold"]

    def chance(self):
        return DIE if self.is_rolling else {}

    def apply(self, seat, move):
        if seat == CHANCE and move == "1":
            return Position(self.goal, self.scores, 1 - self.mover)
        if seat == CHANCE:
            return replace(self, at_stake=self.at_stake + int(move), is_rolling=False)
        if move == "roll":
            return replace(self, is_rolling=True)
        first, second = (score + self.at_stake * (n == seat) for n, score in enumerate(self.scores))
        return Position(self.goal, (first, second), 1 - seat)

    def outcome(self):
        return Outcome(self.mover, "goal") if self.scores[self.mover] + self.at_stake >= self.goal else None

    def view(self, viewer, *, over):
        return self

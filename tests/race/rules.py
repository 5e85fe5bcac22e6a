from dataclasses import dataclass, replace

from pydantic import Field

from lobby import rules
from lobby.notation import plain
from lobby.rules import Outcome, Refusal, gettext_noop


class Options(rules.Options):
    goal: int = Field(10, ge=3, le=99)

    def start(self):
        return Position(self.goal)


@dataclass(frozen=True)
class View:
    count: int


@dataclass(frozen=True)
class Position(rules.Position):
    goal: int
    count: int = 0
    mover: int = 0

    def read(self, text):
        if plain(text) not in {"1", "2"}:
            raise Refusal("bad_move", gettext_noop("A move is 1 or 2."))
        return plain(text)

    def to_act(self):
        return (self.mover,)

    def apply(self, seat, move):
        if self.count + int(move) > self.goal:
            raise Refusal("too_far", gettext_noop("That would pass the goal."))
        return replace(self, count=self.count + int(move), mover=1 - seat)

    def outcome(self):
        return Outcome(1 - self.mover, "goal") if self.count == self.goal else None

    def view(self, viewer, *, over):
        return View(self.count)

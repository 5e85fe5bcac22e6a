"""A depth-first search for a way to pair a Swiss's remaining rounds, whatever their results.

The search depends only on who has met whom and in which seats, and not on the standings. So a plan that was
found before one round is found again before the next, unless players have come or gone.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from .entrants import Entrant, Pair
from .seats import FIRST, SECOND, Seats

#: In an odd field, the bye is one more player, whom each of the others may meet once.
BYE = -1
#: A search gives up after trying this many opponents, so that its time is bounded.
MOST_STEPS = 4000
#: A search begins again, in another order, after this many steps for each player.
STEPS_PER_PLAYER = 40


@dataclass(frozen=True)
class Field:
    #: For each player's id, the ids of the players whom they have not met.
    unmet: Mapping[int, frozenset[int]]
    seats: Mapping[int, Seats]

    @classmethod
    def of(cls, entrants: Sequence[Entrant]) -> Self:
        ids = frozenset(it.id for it in entrants)
        unmet = {it.id: ids.difference(it.opponents, [it.id]) for it in entrants}
        if len(entrants) % 2:
            unmet[BYE] = frozenset(it.id for it in entrants if not it.byes)
            unmet |= {it: unmet[it] | {BYE} for it in unmet[BYE]}
        return cls(unmet, {it.id: it.seats for it in entrants})

    @property
    def fewest_unmet(self) -> int:
        return min(map(len, self.unmet.values()))

    def is_hopeless(self, rounds: int) -> bool:
        """Return whether `rounds` more rounds are plainly impossible.

        They are if a player has too few opponents left, or if more players must meet them than there are
        rounds.
        """
        with_no_choice = {player for player, unmet in self.unmet.items() if len(unmet) == rounds}
        return any(not len(unmet & with_no_choice) <= rounds <= len(unmet) for unmet in self.unmet.values())

    def after(self, pairs: Sequence[Pair]) -> "Field":
        unmet, seats = dict(self.unmet), dict(self.seats)
        for first, second in pairs:
            opponent = BYE if second is None else second
            unmet[first], unmet[opponent] = unmet[first] - {opponent}, unmet[opponent] - {first}
            if second is not None:
                seats[first], seats[second] = seats[first].after(FIRST), seats[second].after(SECOND)
        return Field(unmet, seats)

    def unmet_with_a_seat(self) -> dict[int, frozenset[int]]:
        """Return `unmet` without the pairs in which both players must have the same seat."""
        allowed = dict(self.unmet)
        for seat in (FIRST, SECOND):
            barred = {player for player, seats in self.seats.items() if not seats.allows(seat)}
            allowed |= {player: allowed[player] - barred for player in barred}
        return allowed

    def seated(self, one: int, other: int) -> Pair:
        if BYE in (one, other):
            return max(one, other), None
        return (one, other) if self.seats[one].claim() >= self.seats[other].claim() else (other, one)


class Search:
    """One search for a plan. Afterwards `steps` says how much work it took."""

    def __init__(self) -> None:
        self.steps = self._limit = 0

    def plan(self, field: Field, rounds: int, seated_rounds: int) -> list[list[Pair]] | None:
        """Return `rounds` rounds with no rematch and no second bye, or None if the search finds none.

        The first `seated_rounds` of them also keep the rules for seats.
        """
        # An early mistake can take very long to come to light, so several short attempts beat one long one.
        while self._limit <= self.steps < MOST_STEPS:
            self._limit += STEPS_PER_PLAYER * len(field.unmet)
            if (plan := self._attempt(field, rounds, seated_rounds)) is not None:
                return plan
        return None

    def _attempt(self, field: Field, rounds: int, seated_rounds: int) -> list[list[Pair]] | None:
        if not rounds:
            return []
        if field.is_hopeless(rounds):
            return None
        allowed = field.unmet_with_a_seat() if seated_rounds > 0 else field.unmet
        for matching in self._matchings(allowed, frozenset(allowed), rounds):
            pairs = [field.seated(*it) for it in matching]
            if (later := self._attempt(field.after(pairs), rounds - 1, seated_rounds - 1)) is not None:
                return [pairs, *later]
        return None

    def _matchings(
        self, allowed: Mapping[int, frozenset[int]], left: frozenset[int], salt: int
    ) -> Iterator[list[tuple[int, int]]]:
        if not left:
            yield []
            return
        _choices, one = min((len(allowed[it] & left), it) for it in left)
        # A regular order tends to split the field into groups that cannot be paired in the last rounds.
        for other in sorted(allowed[one] & left, key=lambda it: hash((self._limit, salt, one, it))):
            if self.steps >= self._limit:
                return
            self.steps += 1
            for rest in self._matchings(allowed, left - {one, other}, salt):
                yield [(one, other), *rest]

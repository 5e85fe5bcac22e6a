"""A Swiss round by FIDE's basic rules (C.04.1): the cheapest matching that leaves later rounds pairable."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice, tee
from typing import NamedTuple

from . import matching, round_robin, seats
from .entrants import Blocks, Entrant, Pair, seated
from .lookahead import Field, Search
from .matching import Edge

# Each cost is so much larger than the next that no number of lesser faults outweighs a greater one.
# The costs of seats lie between these. docs/tournament-formats.md lists them in order.
SECOND_BYE = 1 << 100
BYE_AFTER_FORFEIT = 1 << 98
BLOCKED = 1 << 89
BYE_SCORE = 1 << 60
SCORE_GAP = 1 << 36
#: A cost of this or more breaks a rule. A lower one only misses a preference.
FAULT = seats.FAR_OFF_BALANCE

#: Up to this many players, the seats alone can make a later round hard to pair.
SMALL_FIELD = 16
#: The budget of search steps for trying matchings that are cheaper than the first round of a known plan.
TRIAL_STEPS = 12000
#: This number, divided by the square of the field, is how many matchings are tried. For up to 8 players that
#: is all of them.
TRIALS = 8000

#: A player's score and their claim to the first seat.
Group = tuple[float, int]


class Round(NamedTuple):
    #: The pairs are empty if the round cannot be paired without a rematch.
    pairs: list[Pair]
    #: How many of the rounds asked for these players can play without a rematch, counting this one.
    rounds_left: int


def rounds_for(players: int) -> int:
    """Return the default number of rounds: one more than it takes to leave a single perfect score."""
    return min((players - 1).bit_length() + 1, round_robin.rounds_for(players))


def pair(entrants: Sequence[Entrant], blocks: Blocks, rounds_left: int, games: int = 1) -> Round:
    """Pair all of `entrants`, who are in the order of the standings. `rounds_left` counts this round."""
    size, costs = len(entrants) + len(entrants) % 2, _costs(entrants, blocks)
    places = {it.id: place for place, it in enumerate(entrants)} | {None: len(entrants)}

    def faults(pairs: Iterable[Pair]) -> int:
        edges = (sorted((places[first], places[second])) for first, second in pairs)
        return sum(costs[i, j] for i, j in edges) // FAULT

    ranked = (_boards(entrants, it) for it in matching.cheapest_first(costs, size))
    if (best := next(ranked, None)) is None:
        return Round([], 0)
    field = Field.of(entrants)
    # By Dirac's theorem, a round can be paired while everyone has half of the field left to meet.
    if size > SMALL_FIELD and field.fewest_unmet - rounds_left >= size // 2:
        return Round(best, rounds_left)
    candidates: Iterable[list[Pair]] = chain([best], islice(ranked, TRIALS // size**2))
    for rounds in range(min(rounds_left, field.fewest_unmet), 1, -1):
        # Keep the rules for seats up to the last round if that can be done, or else at least in this one.
        for seated_rounds in sorted({rounds - 1, 1, 0} if games == 1 else {0}, reverse=True):
            if (plan := Search().plan(field, rounds, seated_rounds)) is None:
                continue
            candidates, trials = tee(candidates)
            steps = TRIAL_STEPS
            for pairs in trials:
                if steps <= 0 or (seated_rounds and faults(pairs) > faults(best)):
                    break
                search = Search()
                if search.plan(field.after(pairs), rounds - 1, seated_rounds - 1) is not None:
                    return Round(pairs, rounds)
                steps -= search.steps
            if not seated_rounds or faults(plan[0]) <= faults(best):
                return Round(sorted(plan[0], key=lambda it: (it[1] is None, places[it[0]])), rounds)
    return Round(best, 1)


def _costs(entrants: Sequence[Entrant], blocks: Blocks) -> dict[Edge, int]:
    """Return the cost of each pair who have not met. In an odd field, the last number stands for the bye."""
    group_sizes = Counter(it.points for it in entrants)
    places = {it.id: place for place, it in enumerate(entrants)}
    # A large field has few different scores and claims to a seat, so each combination is costed once.
    groups = [(it.points, it.seats.claim()) for it in entrants]
    numbers = {group: number for number, group in enumerate(set(groups))}
    between = [[_group_cost(one, other, group_sizes) for other in numbers] for one in numbers]
    group_of = [numbers[it] for it in groups]
    costs = {}
    for i, group in enumerate(group_of):
        row = between[group]
        for j in range(i + 1, len(entrants)):
            cost, ideal_distance = row[group_of[j]]
            costs[i, j] = cost + abs(j - i - ideal_distance)
    for block in blocks:
        if block <= places.keys():
            i, j = sorted(places[it] for it in block)
            costs[i, j] += BLOCKED
    for i, one in enumerate(entrants):
        for opponent in places.keys() & one.opponents:
            costs.pop((i, places[opponent]), None)
    if (bye := len(entrants)) % 2:
        for i, one in enumerate(entrants):
            costs[i, bye] = (
                SECOND_BYE * one.byes
                + BYE_AFTER_FORFEIT * one.has_won_by_forfeit
                + BYE_SCORE * int(2 * one.points)
                + len(entrants) * (bye - i)
            )
    return costs


def _group_cost(one: Group, other: Group, sizes: Counter[float]) -> tuple[int, int]:
    """Return the cost of pairing players of two groups, and their ideal distance in the standings."""
    (points, claim), (other_points, other_claim) = one, other
    cost = SCORE_GAP * int(2 * (points - other_points)) ** 2 + seats.clash(claim, other_claim)
    # Within a score group, the top half meets the bottom half.
    return cost, sizes[points] // 2 if points == other_points else 0


def _boards(entrants: Sequence[Entrant], edges: Sequence[Edge]) -> list[Pair]:
    bye = len(entrants)
    pairs = seated((entrants[i], entrants[j]) for i, j in edges if j != bye)
    return [*pairs, *((entrants[i].id, None) for i, j in edges if j == bye)]

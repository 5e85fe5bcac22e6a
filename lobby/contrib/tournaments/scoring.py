"""Computes points, tie-breaks and ranks. It is plain Python: entrants are numbers, and nothing is stored."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from . import tiebreaks
from .tiebreaks import Cards, Outing


class Format(StrEnum):
    ARENA = "arena"
    SWISS = "swiss"
    ROUND_ROBIN = "round_robin"
    KNOCKOUT = "knockout"


class Result(StrEnum):
    """The result of one game, from the side of the pairing's first player."""

    FIRST = "1-0"
    SECOND = "0-1"
    DRAW = "draw"
    #: Neither player came, or staff aborted the game.
    NEITHER = "0-0"


Points = tuple[float, float]
#: Each entrant's tie-breaks, in order. A tie-break that is applied repeatedly has several values, of which
#: the table shows the first.
Merits = dict[int, list[tuple[float, ...]]]

SCORES: dict[str, Points] = {
    Result.FIRST: (1, 0),
    Result.SECOND: (0, 1),
    Result.DRAW: (0.5, 0.5),
    Result.NEITHER: (0, 0),
}
#: Each format's tie-breaks, in the order in which they apply.
TIEBREAKS: dict[str, tuple[str, ...]] = {
    Format.ARENA: ("wins",),
    Format.SWISS: ("buchholz", "sonneborn_berger"),
    Format.ROUND_ROBIN: ("direct", "sonneborn_berger"),
    Format.KNOCKOUT: (),
}
#: Wins in a row after which an arena's points are doubled.
STREAK = 2
#: The deciding games that a level pairing of a knockout may get. After them, the higher seed goes through.
MOST_DECIDERS = 3


class Encounter(NamedTuple):
    """A pairing as scoring needs it.

    `first` moves first in its first game, and `second` is None for a bye.
    """

    first: int
    second: int | None
    #: The results that count. There are none while the pairing is under way.
    results: Sequence[str] = ()
    round: int = 0
    #: Whether its results were given without a game being played.
    is_forfeit: bool = False


class Placing(NamedTuple):
    entrant: int
    #: Players whom no tie-break separates have the same rank.
    rank: int
    points: float
    tiebreaks: dict[str, float]
    #: Whether the player's next game counts double, which happens only in an arena.
    is_on_streak: bool
    #: Whether the player has been eliminated from a knockout.
    is_out: bool = False


class Scores(NamedTuple):
    standings: list[Placing]
    #: The points that each encounter gave its two players.
    points: list[Points]


def score(
    format: str,
    entrants: Sequence[int],
    encounters: Sequence[Encounter],
    *,
    games: int = 1,
    has_fide_tiebreaks: bool = True,
) -> Scores:
    """Score `encounters`, which are in the order played. Ties stay in the order of `entrants`.

    In a knockout, `entrants` are in the order of their seeds.
    """
    cards: dict[int, list[Outing]] = {entrant: [] for entrant in entrants}
    streaks: Counter[int] = Counter()
    wins: Counter[int] = Counter()
    points: list[Points] = []
    for first, second, results, number, is_forfeit in encounters:
        gained: list[float] = [0, 0]
        for side, (entrant, opponent) in enumerate([(first, second), (second, first)]):
            if entrant is None:
                continue
            for result in results:
                value = SCORES[result][side]
                factor = (4 if streaks[entrant] >= STREAK else 2) if format == Format.ARENA else 1
                gained[side] += value * factor
                streaks[entrant] = streaks[entrant] + 1 if value == 1 else 0
                wins[entrant] += value == 1
            cards[entrant].append(Outing(number, opponent, gained[side] if results else None, is_forfeit))
        points.append((plain(gained[0]), plain(gained[1])))

    if format == Format.KNOCKOUT:
        return Scores(_knockout_standings(entrants, encounters, games), points)
    totals = {entrant: tiebreaks.total(outings) for entrant, outings in cards.items()}
    if format == Format.ARENA:
        merits: Merits = {entrant: [(wins[entrant],)] for entrant in entrants}
    elif format == Format.SWISS:
        merits = _swiss_merits(cards, games, has_fide_tiebreaks)
    else:
        merits = _round_robin_merits(cards, totals, has_fide_tiebreaks)

    def merit(entrant: int) -> tuple[Any, ...]:
        return totals[entrant], *merits[entrant]

    standings, ranks = [], dict[tuple[Any, ...], int]()
    for place, entrant in enumerate(sorted(entrants, key=merit, reverse=True), start=1):
        shown = {name: plain(it[0]) for name, it in zip(TIEBREAKS[format], merits[entrant], strict=True)}
        is_on_streak = format == Format.ARENA and streaks[entrant] >= STREAK
        rank = ranks.setdefault(merit(entrant), place)
        standings.append(Placing(entrant, rank, plain(totals[entrant]), shown, is_on_streak))
    return Scores(standings, points)


def is_level(results: Sequence[str]) -> bool:
    return results.count(Result.FIRST) == results.count(Result.SECOND)


def losing_sides(results: Sequence[str], games: int, *, is_first_higher: bool) -> list[int]:
    """Return whom a knockout's finished pairing eliminates: 0 for its first player, and 1 for the second.

    Both are out if neither came. Neither is if the tournament ended while they were level.
    """
    if not is_level(results):
        return [int(results.count(Result.FIRST) > results.count(Result.SECOND))]
    if results and results[-1] == Result.NEITHER:
        return [0, 1]
    return [int(is_first_higher)] if len(results) >= games + MOST_DECIDERS else []


def _knockout_standings(seeded: Sequence[int], encounters: Sequence[Encounter], games: int) -> list[Placing]:
    """Rank a knockout by rounds won, counting byes. Players who went out in the same round share a place."""
    seeds = {entrant: seed for seed, entrant in enumerate(seeded)}
    won: Counter[int] = Counter()
    out: set[int] = set()
    for it in encounters:
        if it.second is None:
            won[it.first] += bool(it.results)
        elif sides := losing_sides(it.results, games, is_first_higher=seeds[it.first] < seeds[it.second]):
            losers = {(it.first, it.second)[side] for side in sides}
            out |= losers
            won.update({it.first, it.second} - losers)
    merits = {entrant: (won[entrant], entrant not in out) for entrant in seeded}
    ranks: dict[tuple[int, bool], int] = {}
    return [
        Placing(it, ranks.setdefault(merits[it], place), won[it], {}, is_on_streak=False, is_out=it in out)
        for place, it in enumerate(sorted(seeded, key=merits.__getitem__, reverse=True), start=1)
    ]


def _swiss_merits(cards: Cards, games: int, by_fide: bool) -> Merits:
    opposition = (
        tiebreaks.swiss_opposition(cards, games / 2) if by_fide else tiebreaks.plain_opposition(cards)
    )
    return {
        entrant: [(tiebreaks.buchholz(theirs),), (tiebreaks.sonneborn_berger(theirs),)]
        for entrant, theirs in opposition.items()
    }


def _round_robin_merits(cards: Cards, totals: dict[int, float], by_fide: bool) -> Merits:
    groups = defaultdict(set)
    for entrant, total in totals.items():
        groups[total].add(entrant)
    opposition = tiebreaks.plain_opposition(cards)
    return {
        entrant: [direct if by_fide else direct[:1], (tiebreaks.sonneborn_berger(opposition[entrant]),)]
        for group in groups.values()
        for entrant, direct in tiebreaks.direct_encounters(cards, group).items()
    }


def plain(number: float) -> float:
    """Return a whole number as an int, so that it is written 2 and not 2.0."""
    return int(number) if number == int(number) else number

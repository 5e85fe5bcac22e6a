"""Tie-breaks, by FIDE's regulations (C.07) of March 2026. Numbers in comments are that text's articles."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple


class Outing(NamedTuple):
    """One round in which a player was paired or had the bye."""

    round: int
    #: The opponent is None for a bye.
    opponent: int | None
    #: The points are None while the pairing is under way, and if it did not count.
    points: float | None
    is_forfeit: bool


#: Each player's rounds, by the player's id.
Cards = Mapping[int, Sequence[Outing]]
#: For each of a player's rounds: the opponent's score, and the points that the player got.
Opposition = list[tuple[float, float]]


def total(outings: Sequence[Outing]) -> float:
    return sum(it.points or 0 for it in outings)


def buchholz(opposition: Opposition) -> float:
    return sum(score for score, _points in opposition)


def sonneborn_berger(opposition: Opposition) -> float:
    return sum(score * points for score, points in opposition)


def plain_opposition(cards: Cards) -> dict[int, Opposition]:
    """Return each player's opposition as a round robin counts it: with forfeits, and without byes (15.2)."""
    totals = {player: total(outings) for player, outings in cards.items()}
    return {
        player: [
            (totals[it.opponent], it.points)
            for it in outings
            if it.opponent is not None and it.points is not None
        ]
        for player, outings in cards.items()
    }


def swiss_opposition(cards: Cards, draw: float) -> dict[int, Opposition]:
    """Return each player's opposition in a Swiss, with unplayed rounds counted as article 16 says.

    `draw` is the points that a drawn pairing gives.
    """
    rounds = max((it.round for outings in cards.values() for it in outings), default=0)
    adjusted = {player: _adjusted_score(outings, rounds, draw) for player, outings in cards.items()}
    opposition = {}
    for player, outings in cards.items():
        # An unplayed round is against a dummy with the player's own score, up to a limit (16.4).
        own = total(outings)
        dummy = min(own, draw * rounds)
        theirs: Opposition = [(dummy, 0)] * (rounds - len(outings))
        for it in outings:
            if it.points is not None:
                score = dummy if it.opponent is None else adjusted[it.opponent]
                theirs.append((min(own, score) if it.is_forfeit else score, it.points))
        opposition[player] = theirs
    return opposition


def direct_encounters(cards: Cards, players: Collection[int]) -> dict[int, tuple[float, ...]]:
    """Return what each tied player scored against the others, and then against those still tied (6)."""
    scores = {player: total([it for it in cards[player] if it.opponent in players]) for player in players}
    still_tied = defaultdict(set)
    for player, score in scores.items():
        still_tied[score].add(player)
    if len(still_tied) == 1:
        return {player: (score,) for player, score in scores.items()}
    return {
        player: (score, *later)
        for score, group in still_tied.items()
        for player, later in direct_encounters(cards, group).items()
    }


def _adjusted_score(outings: Sequence[Outing], rounds: int, draw: float) -> float:
    """Return a score as opponents count it: the rounds missed after leaving for good are draws (16.3)."""
    last_present = max((it.round for it in outings if it.points or not it.is_forfeit), default=0)
    missed = rounds - last_present - sum(it.round > last_present for it in outings)
    return total(outings) + draw * missed

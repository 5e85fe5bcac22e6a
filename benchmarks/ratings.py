"""Checks the rating parameters on simulated players of known strength.

    python -m benchmarks.ratings [--sites 20]

Each simulated site has 200 players whose true ratings are normal around 1500. A few play far more than the
rest, each game is against the nearest in rating of five who are drawn, and results follow Elo's curve.
The baseline is openskill's default gamma, with a rating settled after ten games.
"""

import argparse
import math
import random
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from openskill.models import PlackettLuce

from lobby.core import ratings
from lobby.core.ratings import Skill

PLAYERS, GAMES, SPREAD, DRAWS, CANDIDATES, TOP = 200, 4000, 300, 0.05, 5, 10


@dataclass
class Player:
    strength: float
    skill: Skill
    games: int = 0
    settled_after: int | None = None

    @property
    def error(self) -> float:
        return ratings.shown(self.skill.mu) - self.strength


class System(NamedTuple):
    rate: Callable[[list[Skill], int | None], list[Skill]]
    is_settled: Callable[[Player], bool]


class Figures(NamedTuple):
    #: The median number of games after which a rating was first settled.
    games_to_settle: float
    #: When a rating first settles, in points: its root mean square error, and its stored standard deviation.
    error: float
    deviation: float
    #: The share of ratings at the end whose error is within two stored deviations.
    within_two_deviations: float
    #: The share of the top ten settled players who are not among the truly strongest twenty settled.
    false_leaders: float


def _default_gamma(skills: list[Skill], winner: int | None) -> list[Skill]:
    model = PlackettLuce()
    teams = [[model.rating(*skill)] for skill in skills]
    rated = model.rate(teams, ranks=[float(winner == 1), float(winner == 0)])
    return [Skill(rating.mu, rating.sigma) for (rating,) in rated]


PARLOUR = System(ratings.after, lambda player: not ratings.is_provisional(player.skill.sigma))
BASELINE = System(_default_gamma, lambda player: player.games >= 10)


def play(one: Player, other: Player, rng: random.Random) -> int | None:
    """Return the winner's seat, or None for a draw.

    Draws take equally from both sides' chances, so the expected score stays Elo's.
    """
    expected = 1 / (1 + 10 ** ((other.strength - one.strength) / 400))
    drawn, luck = 4 * DRAWS * expected * (1 - expected), rng.random()
    return None if abs(luck - expected) < drawn / 2 else int(luck > expected)


def simulate(system: System, sites: int, seed: int = 1) -> Figures:
    rng = random.Random(seed)
    settling: list[tuple[int, float, float]] = []
    covered: list[bool] = []
    false_leaders: list[bool] = []
    for _site in range(sites):
        start = Skill(ratings.MU, ratings.SIGMA)
        players = [Player(rng.gauss(ratings.START, SPREAD), start) for _ in range(PLAYERS)]
        activity = [rng.lognormvariate(0, 1) for _ in players]
        for _game in range(GAMES):
            one, *waiting = rng.choices(players, activity, k=1 + CANDIDATES)
            others = [it for it in waiting if it is not one]
            if not others:
                continue
            other = min(others, key=lambda it: abs(it.skill.mu - one.skill.mu))
            one.skill, other.skill = system.rate([one.skill, other.skill], play(one, other, rng))
            for player in (one, other):
                player.games += 1
                if player.settled_after is None and system.is_settled(player):
                    player.settled_after = player.games
                    settling.append((player.games, player.error, player.skill.sigma * ratings.POINTS_A_MU))
        covered += [abs(it.error) <= 2 * it.skill.sigma * ratings.POINTS_A_MU for it in players if it.games]
        settled = list(filter(system.is_settled, players))
        strongest = sorted(settled, key=lambda it: -it.strength)[: 2 * TOP]
        false_leaders += [it not in strongest for it in sorted(settled, key=lambda it: -it.skill.mu)[:TOP]]
    games, errors, deviations = zip(*settling, strict=True)
    return Figures(
        statistics.median(games),
        math.sqrt(statistics.fmean(error**2 for error in errors)),
        statistics.fmean(deviations),
        statistics.fmean(covered),
        statistics.fmean(false_leaders),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sites", type=int, default=20)
    sites = parser.parse_args().sites
    for name, system in {"Parlour": PARLOUR, "Baseline": BASELINE}.items():
        it = simulate(system, sites)
        print(
            f"{name}: settled after {it.games_to_settle:.0f} games, then wrong by {it.error:.0f} points "
            f"(stored deviation {it.deviation:.0f}); {it.within_two_deviations:.0%} within two deviations; "
            f"{it.false_leaders:.1%} false leaders"
        )


if __name__ == "__main__":
    main()

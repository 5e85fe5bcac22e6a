"""The arithmetic of ratings: openskill's Plackett-Luce model, shown on the scale that players know.

benchmarks/ratings.py checks these parameters on simulated players of known strength.
"""

from typing import NamedTuple

from openskill.models import PlackettLuce

MU, SIGMA = 25.0, 25 / 3
START, POINTS_A_MU = 1500, 40
#: A rating is provisional while its standard deviation is above this, which is 110 points.
SETTLED_SIGMA = 110 / POINTS_A_MU

#: A leader's points are their rating among accounts less this many standard deviations.
POINTS_DEVIATIONS = 3
#: A place among the leaders takes this many rated games against accounts, and this many different opponents.
GAMES_FOR_A_PLACE, OPPONENTS_FOR_A_PLACE = 5, 3

# openskill's default gamma slows the fall of sigma, for games of many players. Between two it leaves sigma
# well above the real error, and ratings swing more than they need to.
MODEL = PlackettLuce(mu=MU, sigma=SIGMA, gamma=lambda *_arguments: 1.0)


class Skill(NamedTuple):
    mu: float
    sigma: float


def shown(mu: float) -> int:
    return round(START + (mu - MU) * POINTS_A_MU)


def points(mu: float, sigma: float) -> int:
    """Return the figure that orders the leaders. It is cautious, so that a short streak does not lead."""
    return shown(mu - POINTS_DEVIATIONS * sigma)


def is_provisional(sigma: float) -> bool:
    return sigma > SETTLED_SIGMA


def after(skills: list[Skill], winner: int | None) -> list[Skill]:
    """Return both seats' skills after a game. A `winner` of None is a draw."""
    if winner is None:
        # A draw is half a win and half a loss. Before 6.2, openskill rates a tie as a win for one or for
        # both.
        outcomes = zip(after(skills, 0), after(skills, 1), strict=True)
        return [Skill((one.mu + other.mu) / 2, (one.sigma + other.sigma) / 2) for one, other in outcomes]
    teams = [[MODEL.rating(mu, sigma)] for mu, sigma in skills]
    ranks = [float(winner == 1), float(winner == 0)]
    return [Skill(rating.mu, rating.sigma) for (rating,) in MODEL.rate(teams, ranks=ranks)]

"""The computer's Nim. To win, leave one stone more than a multiple of the limit plus one."""

from random import Random

from .rules import Options, View

SLIP = 1 / 5


def classic(options: Options, view: View, seat: int, rng: Random) -> str:
    """Plays perfectly, except for one slip in five while the end is out of reach."""
    stones, limit = _numbers(options, view)
    if stones > limit and rng.random() < SLIP:
        return str(rng.randint(1, limit))
    return perfect(options, view, seat, rng)


def easy(options: Options, view: View, seat: int, rng: Random) -> str:
    """Sees a win in one move, and nothing else."""
    stones, limit = _numbers(options, view)
    return str(stones - 1 if stones - 1 <= limit else rng.randint(1, limit))


def perfect(options: Options, view: View, seat: int, rng: Random) -> str:
    stones, limit = _numbers(options, view)
    return str((stones + limit) % (limit + 1) or rng.randint(1, limit))


def _numbers(options: Options, view: View) -> tuple[int, int]:
    return view.piles[0], options.start().max_take

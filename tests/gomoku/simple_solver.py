"""A second solver, to check the prover. It shares no code with the prover, and asks the rules what is legal.

`forces` tries every legal reply to each threat. `winning_moves` tries every first move too.
"""

from gomoku.grid import EMPTY
from lobby.rules import Refusal


def play(position, point):
    """Return the position after a stone, or None if it is forbidden."""
    try:
        return position.apply(position.to_act()[0], str(position.grid.cell(point)))
    except Refusal:
        return None


def points_with(position, colour, stones):
    """Return the empty points of each five in a row that has just `stones` stones, all of this colour."""
    grid, found = position.grid, set()
    for stone in (point for point, held in enumerate(grid.points) if held == colour):
        for step in grid.steps:
            line = grid.line(stone, step, 4)
            for start in range(5) if line.count(colour) >= stones else ():
                five = line[start : start + 5]
                if five.count(colour) == stones and five.count(EMPTY) == 5 - stones:
                    found.update(stone + (start + at - 4) * step for at in range(5) if five[at] == EMPTY)
    return sorted(found)


def makes_five(position):
    afters = (play(position, point) for point in points_with(position, position.colour, 4))
    return any(after and after.line for after in afters)


def forces(position, left, *, fours_only=False, killers=None):
    """Return whether the mover wins in `left` moves that each make a three or a four, or block a five."""
    if left == 1 or makes_five(position):
        return makes_five(position)
    colour, killers = position.colour, {} if killers is None else killers
    fours, blocks = points_with(position, colour, 3), points_with(position, 1 - colour, 4)
    threes = [] if fours_only or left == 2 else points_with(position, colour, 2)
    # The move that won after the last reply usually wins after this one too.
    for point in dict.fromkeys([*killers.get(left, ()), *fours, *blocks, *threes]):
        after = play(position, point)
        if after and loses(after, left - 1, fours_only=fours_only, killers=killers):
            killers[left] = [point]
            return True
    return False


def loses(position, left, **limits):
    """Return whether the mover's opponent wins in `left` after every reply."""
    if makes_five(position):
        return False
    attacker = 1 - position.colour
    likely = [point for stones in (4, 3) for point in points_with(position, attacker, stones)]
    fives = points_with(position, attacker, 4)
    # Against a four, all replies that do not block it are alike, so only one is tried.
    others = [point for point in position.grid.vacant() if point not in fives][: 1 if fives else None]
    replies = (play(position, point) for point in dict.fromkeys([*(fives or likely), *others]))
    return all(forces(after, left, **limits) for after in replies if after)


def winning_moves(position, left):
    """Return the moves that win in `left`, trying every legal one.

    It misses none for a win in up to three.
    """
    afters = {str(position.grid.cell(point)): play(position, point) for point in position.grid.vacant()}
    return {name for name, after in afters.items() if after and loses(after, left - 1)}

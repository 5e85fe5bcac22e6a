"""A second implementation of renju's forbidden points, from the definitions, to check `gomoku.renju`."""

DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


def foul(black, empty, cell):
    """Return why `cell` is forbidden to black, or None. `black` and `empty` are sets of (x, y)."""
    black, empty = black | {cell}, empty - {cell}
    lengths = [len(row(black, cell, direction)) for direction in DIRECTIONS]
    if 5 in lengths:
        return None
    if max(lengths) > 5:
        return "overline"
    if sum(len(fours(black, empty, cell, direction)) for direction in DIRECTIONS) >= 2:
        return "double_four"
    if sum(is_open_three(black, empty, cell, direction) for direction in DIRECTIONS) >= 2:
        return "double_three"
    return None


def along(cell, direction, steps):
    return [(cell[0] + step * direction[0], cell[1] + step * direction[1]) for step in steps]


def row(black, cell, direction):
    found = {cell}
    for steps in (range(1, 20), range(-1, -20, -1)):
        for step in steps:
            other = cell[0] + step * direction[0], cell[1] + step * direction[1]
            if other not in black:
                break
            found.add(other)
    return found


def fours(black, empty, cell, direction):
    """Return each set of four stones with `cell` that can become exactly five, and the ways it can."""
    found = {}
    for gap in empty.intersection(along(cell, direction, range(-4, 5))):
        five = row(black | {gap}, cell, direction)
        if len(five) == 5 and gap in five:
            found.setdefault(frozenset(five - {gap}), []).append(gap)
    return found


def is_open_three(black, empty, cell, direction):
    for gap in empty.intersection(along(cell, direction, range(-4, 5))):
        if len(row(black | {gap}, cell, direction)) != 4:
            continue
        if any(len(row(black | {gap}, gap, other)) == 5 for other in DIRECTIONS):
            continue
        made = fours(black | {gap}, empty - {gap}, cell, direction)
        is_straight = any(gap in four and len(ways) == 2 for four, ways in made.items())
        if is_straight and foul(black, empty, gap) is None:
            return True
    return False

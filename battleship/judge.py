"""Judges a Battleship move by what its player could know when making it. It runs in an engine worker."""

import math
from collections import Counter
from random import Random

from lobby.notation import Cell
from lobby.rules import Judgement, Played, Verdict, replay

from . import computer
from .computer.target_grid import TargetGrid
from .rules import Options, Position, Side, View
from .ships import open_cells

#: The share of the best chance of a hit that earns `best` and `good`. `BEST` allows for sampling noise.
BEST, GOOD = 0.95, 0.6
CERTAIN = 0.9999


def judge(options: Options, moves: list[Played], index: int) -> Judgement:
    """Judge `moves[index]`.

    A shot's notes have each cell's chance in percent (`heat`), the hits that it made (`hits`), and the hits
    to be expected of it (`aimed`) and of the best shot (`most`).
    """
    before, (seat, move) = replay(options, moves[:index]), moves[index]
    assert isinstance(before, Position)
    if before.in_setup():
        return Judgement("good", move)
    after, grid = before.apply(seat, move), TargetGrid.of(options, before.view(seat, over=False), seat)
    fired = [Cell.named(name) for name in move.split()]
    heat, advice = _survey(grid, len(fired))
    aimed, most = (sum(heat[cell] for cell in cells) for cells in (fired, advice))
    best = " ".join(map(str, advice))

    verdict: Verdict
    lost = certain_winner(before) == 1 - seat
    if lost:
        verdict, best = "good", move
    elif (
        most >= CERTAIN * len(fired) and _has_lost(after, seat) and _has_saved(before.apply(seat, best), seat)
    ):
        verdict = "blunder"
    elif aimed >= BEST * most:
        verdict, best = "best", move
    else:
        verdict = "good" if aimed >= GOOD * most else "mistake"
    hits_before, hits_after = before.sides[1 - seat].hits, after.sides[1 - seat].hits
    notes = {
        "heat": [round(100 * heat[cell]) if cell in heat else None for cell in Cell.grid(options.size)],
        "hits": hits_after - hits_before,
        "aimed": round(aimed, 3),
        "most": round(max(most, aimed), 3),
    }
    return Judgement(verdict, best, round(standing(after), 3), notes, lost)


def hint(options: Options, view: View, seat: int, rng: Random) -> str:
    """Return the shots that a review will call the best. A fleet is placed at random."""
    if not view.placed[seat]:
        return computer.best(options, view, seat, rng)
    _heat, advice = _survey(TargetGrid.of(options, view, seat), view.shots_due)
    return " ".join(map(str, advice))


def _survey(grid: TargetGrid, count: int) -> tuple[dict[Cell, float], list[Cell]]:
    """Return the chance of a hit on each cell, and the best shots. Equal grids give equal results."""
    from .computer import aiming

    return aiming.survey(grid, count, Random(len(grid.open)))


def certain_winner(position: Position) -> int | None:
    """Return the seat that wins even if every shot left to the other is a hit, or None."""
    if outcome := position.outcome():
        return outcome.winner
    options, sides = position.options, position.sides
    if sides[1].is_lost and options.volley != "again":
        return 0 if sum(options.fleet) - sides[0].hits > position.shots_due() else None
    for seat in (0, 1) if options.shots else ():
        own, target = sides[seat], sides[1 - seat]
        if target.hits > own.hits + (options.shots or 0) - len(own.shots):
            return seat
    return None


def standing(position: Position) -> float:
    """Return seat 0's standing, from 1 (won) to -1 (lost). Only a certain result reaches either end."""
    if (winner := certain_winner(position)) is not None:
        return -1.0 if winner else 1.0
    return 0.0 if position.outcome() else 0.95 * _lead(position)


def _lead(position: Position) -> float:
    """Return seat 0's lead, from -1 to 1. The same lead counts for less while many shots remain."""
    options, (first, second) = position.options, position.sides
    if options.shots:
        left = 2 * options.shots - len(first.shots) - len(second.shots)
        return math.tanh((second.hits - first.hits) / (1 + 0.5 * math.sqrt(left)))
    turns = [
        _shots_to_sink(options, target) / (max(1, own.afloat) if options.volley == "salvo" else 1)
        for own, target in ((first, second), (second, first))
    ]
    return math.tanh((turns[1] - turns[0]) / (1 + 0.2 * math.hypot(*turns)))


def _shots_to_sink(options: Options, side: Side) -> float:
    """Estimate how many more shots will sink a side's fleet.

    The estimate is exact for n ships of one cell, the last of which is found after n/(n+1) of the water.
    """
    unhit = sum(options.fleet) - side.hits
    water = len(open_cells(options.size, side.shots, side.sunk, touching=options.touching)) - unhit
    hidden = Counter(ship.length for ship in side.fleet if ship.cells.isdisjoint(side.shots))
    difficulty = sum(count / length**2 for length, count in hidden.items())
    return unhit + water * difficulty / (1 + difficulty)


def _has_lost(position: Position, seat: int) -> bool:
    outcome = position.outcome()
    return outcome is not None and outcome.winner == 1 - seat


def _has_saved(position: Position, seat: int) -> bool:
    return position.outcome() is not None and not _has_lost(position, seat)

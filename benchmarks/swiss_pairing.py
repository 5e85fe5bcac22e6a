"""Measures Swiss pairing beside version 0.2's, and checks it and the tie-breaks against other programs.

    python -m benchmarks.swiss_pairing speed|faults|py4swiss|gacrux

`speed` and `faults` read the old pairing from the git history. The other two need their namesakes from
PyPI: py4swiss pairs by FIDE's Dutch system, and gacrux is Otto Milvang's checker of FIDE's tie-breaks.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median
from types import ModuleType
from typing import Any

from lobby.contrib.tournaments.pairing import round_robin, swiss
from lobby.contrib.tournaments.pairing.entrants import Pair
from tests.support.swiss import Field, breaks_seat_rules

OLD_SOURCE = "304e4dd:lobby/contrib/tournaments/pairing.py"
#: The tests use lower seeds.
SEED = 1000

Pairer = Callable[[Field, int], list[Pair]]


def pair_now(field: Field, rounds: int) -> list[Pair]:
    return swiss.pair(field.entrants(field.present), field.blocks, rounds - field.round).pairs


def old_pairer() -> Pairer:
    old: Any = ModuleType("old_pairing")
    old.__package__, sys.modules[old.__name__] = "lobby.contrib.tournaments", old
    exec(subprocess.check_output(["git", "show", OLD_SOURCE]), old.__dict__)

    def pair(field: Field, rounds: int) -> list[Pair]:
        entrants = old.histories(field.standings(), [it[:3] for it in field.encounters], 1)
        return list(old.swiss([it for it in entrants if it.id in field.present], field.blocks))

    return pair


def speed() -> None:
    """Time the present pairing and version 0.2's on the same rounds, in CPU seconds."""
    pairers = {"0.2": old_pairer(), "now": pair_now}
    for size, rounds, is_steady, events in [(256, 9, True, 3), (32, 30, False, 1), (12, 11, False, 10)]:
        seconds: dict[str, list[float]] = {name: [] for name in pairers}
        for seed in range(SEED, SEED + events):
            field = Field("swiss", size, seed, is_steady=is_steady)
            for _paired in field.swiss_rounds(rounds):
                for name, pair in pairers.items():
                    began = time.process_time()
                    pair(field, rounds)
                    seconds[name].append(time.process_time() - began)
        for name, times in seconds.items():
            print(f"{size} players, {name}: median {median(times):.3f} s, most {max(times):.3f} s")


def faults() -> None:
    """Count the faults in 400 default tournaments of each size, in which nobody comes or goes."""
    for size in (5, 6, 8, 16):
        for name, pair in {"0.2": old_pairer(), "now": pair_now}.items():
            rematches = third_seats = 0
            for seed in range(SEED, SEED + 400):
                field, rounds = Field("swiss", size, seed, is_steady=True), swiss.rounds_for(size)
                for _round in range(rounds):
                    field.play(pair(field, rounds))
                assert len(field.encounters) == rounds * ((size + 1) // 2)
                rematches += len(field.met()) < rounds * (size // 2)
                third_seats += any("111" in it or "222" in it for it in field.seats().values())
            print(f"{size} players, {name}: {rematches} had a rematch, {third_seats} a third seat in a row")


def trf(field: Field, rounds: int) -> str:
    """Write the rounds so far in FIDE's Tournament Report File format."""
    cells = {player: ["0000 - Z"] * field.round for player in field.everyone}
    for it in field.encounters:
        if it.second is None:
            cells[it.first][it.round - 1] = "0000 - U" if it.results else "0000 - Z"
            continue
        marks = (
            {"1-0": "+-", "0-1": "-+", "0-0": "--"}
            if it.is_forfeit
            else {"1-0": "10", "0-1": "01", "draw": "=="}
        )
        first, second = marks[it.results[0]]
        cells[it.first][it.round - 1] = f"{it.second:4} w {first}"
        cells[it.second][it.round - 1] = f"{it.first:4} b {second}"
    lines = ["012 Simulated", f"092 {'Swiss' if field.format == 'swiss' else 'Round robin'}", f"XXR {rounds}"]
    for row in sorted(field.standings()):
        head = f"001 {row.entrant:4}      Player {row.entrant}"
        lines.append("  ".join([f"{head:80}{row.points:4.1f} {row.rank:4}", *cells[row.entrant]]))
    return "\n".join(lines) + "\n"


def py4swiss() -> None:
    """Give py4swiss the history of each of our rounds, and compare its pairing with ours."""
    from py4swiss.engines import DutchEngine
    from py4swiss.engines.common import PairingError
    from py4swiss.trf import TrfParser

    def dutch(field: Field, rounds: int) -> list[Pair]:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "event.trf")).write_text(trf(field, rounds))
            try:
                return [
                    (it.white, it.black or None)
                    for it in DutchEngine.generate_pairings(TrfParser.parse(path))
                ]
            except PairingError:
                return []

    counts: Counter[str] = Counter()
    for size in range(2, 41):
        for seed in range(SEED, SEED + 5):
            field, rounds = Field("swiss", size, seed, is_steady=True), swiss.rounds_for(size)
            for ours in field.swiss_rounds(rounds):
                counts.update(_compare(field, ours.pairs, dutch(field, rounds)))
    print(dict(counts))
    for size in (5, 6):
        stuck = 0
        for seed in range(SEED, SEED + 200):
            field = Field("swiss", size, seed, is_steady=True)
            while field.round < 4 and (pairs := dutch(field, 4)):
                field.play(pairs)
            stuck += field.round < 4
        print(
            f"By itself, py4swiss could not finish {stuck} of 200 tournaments of {size} players and 4 rounds"
        )
    field = Field("swiss", 256, SEED, is_steady=True)
    for _round in range(3):
        began = time.process_time()
        field.play(dutch(field, 9))
        print(f"py4swiss paired round {field.round} for 256 in {time.process_time() - began:.1f} s")


def _compare(field: Field, ours: list[Pair], theirs: list[Pair]) -> list[str]:
    if not theirs:
        return ["rounds", "py4swiss found no pairing"]
    points, seats = {it.entrant: it.points for it in field.standings()}, field.seats()

    def gaps(pairs: list[Pair]) -> tuple[float, float]:
        bye = sum(points[first] for first, second in pairs if second is None)
        return bye, sum((points[first] - points[second]) ** 2 for first, second in pairs if second)

    seated = [
        seats[player] + seat for pair in ours if pair[1] for player, seat in zip(pair, "12", strict=True)
    ]
    shared = [pair for pair in ours if pair[1] and (pair in theirs or pair[::-1] in theirs)]
    facts = {
        "rounds": True,
        "first rounds": not field.round,
        "identical first rounds": not field.round and set(ours) == set(theirs),
        "we break a rule for seats": any(map(breaks_seat_rules, seated)),
        "our scores are as close": gaps(ours) == gaps(theirs),
        "our scores are closer": gaps(ours) < gaps(theirs),
        "our scores are further apart": gaps(ours) > gaps(theirs),
    }
    same_seats = ["shared pairs with the same seats" for pair in shared if pair in theirs]
    return [name for name, holds in facts.items() if holds] + ["shared pairs"] * len(shared) + same_seats


def gacrux_table(field: Field) -> dict[int, tuple[float, ...]]:
    """Return each player's place, points and tie-breaks, as gacrux computes them."""
    from gacrux.tiebreak import tiebreak
    from gacrux.trf2json import trf2json

    reader = trf2json()
    reader.parse_file(trf(field, field.round), 0)
    is_swiss, event = field.format == "swiss", reader.get_tournament(1)
    names = ["PTS", "BH" if is_swiss else "DE", "SB"]
    asked = {"tiebreak": names, "check": False, "swiss": is_swiss, "pre_determined": not is_swiss}
    rows = tiebreak(event, -1, asked).compute_tiebreaks(event, asked)["competitors"]
    return {it["cid"]: (it["rank"], *map(float, it["tiebreakScore"])) for it in rows}


def gacrux() -> None:
    """Compare final tables, with byes, forfeits, breaks, late entries and withdrawals."""
    counts: Counter[str] = Counter()
    for size in range(3, 41):
        for seed in range(SEED, SEED + 10):
            field = Field("swiss", size, seed)
            list(field.swiss_rounds(swiss.rounds_for(size)))
            theirs = gacrux_table(field)
            for it in field.standings():
                is_same = theirs[it.entrant] == (it.rank, it.points, *it.tiebreaks.values())
                counts[f"Swiss rows that {'agree' if is_same else 'differ'}"] += 1
    for size in range(3, 13):
        for seed in range(SEED, SEED + 40):
            field = Field("round_robin", size, seed)
            for number in range(1, round_robin.rounds_for(size) + 1):
                field.play(round_robin.pair(field.everyone, number))
            theirs = gacrux_table(field)
            for it in field.standings():
                # Its direct encounter is a place within the tie, so only the effect of that is compared.
                rank, points, _direct, berger = theirs[it.entrant]
                is_same = (rank, points, berger) == (it.rank, it.points, it.tiebreaks["sonneborn_berger"])
                counts[f"round robin rows that {'agree' if is_same else 'differ'}"] += 1
    print(dict(counts))


def main() -> None:
    parts = {it.__name__: it for it in (speed, faults, py4swiss, gacrux)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()

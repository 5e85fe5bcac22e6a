"""Seeded Swiss tournaments without a database, for the tests and for benchmarks/swiss_pairing.py."""

from random import Random

from lobby.contrib.tournaments.pairing import swiss
from lobby.contrib.tournaments.pairing.entrants import histories
from lobby.contrib.tournaments.scoring import Encounter, score


class Field:
    """Players who draw, forfeit, block each other, arrive late, leave and come back at random."""

    def __init__(self, format, size, seed, *, games=1, is_steady=False):
        self.format, self.games, self.is_steady = format, games, is_steady
        self.rng, self.encounters, self.round = Random(f"{size} {seed}"), [], 0
        self.everyone = list(range(1, size + 1))
        self.present = set(self.everyone)
        blocks = 0 if is_steady else self.rng.choice([0, 0, 2])
        self.blocks = {frozenset(self.rng.sample(self.everyone, 2)) for _ in range(blocks)}

    def come_and_go(self):
        if self.is_steady or not self.round:
            return
        self.present ^= {it for it in self.everyone if self.rng.random() < 0.04}
        if self.rng.random() < 0.2:
            self.everyone.append(len(self.everyone) + 1)
            self.present.add(self.everyone[-1])

    def standings(self):
        return score(self.format, self.everyone, self.encounters, games=self.games).standings

    def entrants(self, among):
        return [it for it in histories(self.standings(), self.encounters, self.games) if it.id in among]

    def play(self, pairs):
        self.round += 1
        for first, second in pairs:
            results = self.rng.choices(["1-0", "0-1", "draw"], [2, 2, 1], k=self.games)
            is_forfeit = bool(second) and not self.is_steady and self.rng.random() < 0.03
            if is_forfeit:
                results = self.rng.choices(["1-0", "0-1", "0-0"]) * self.games
            if second is None:
                results = ["1-0"] * self.games if self.format == "swiss" else []
            self.encounters.append(Encounter(first, second, results, self.round, is_forfeit))

    def swiss_rounds(self, rounds):
        """Yield each round's pairings before it is played.

        A round that cannot be paired ends the tournament.
        """
        while self.round < rounds:
            self.come_and_go()
            if len(self.present) < 2:
                return
            paired = swiss.pair(self.entrants(self.present), self.blocks, rounds - self.round, self.games)
            yield paired
            if not paired.pairs:
                return
            self.play(paired.pairs)

    def met(self):
        return {frozenset(it[:2]) for it in self.encounters if it.second}

    def had_bye(self):
        return {it.first for it in self.encounters if it.second is None}

    def won_by_forfeit(self):
        forfeits = [it for it in self.encounters if it.is_forfeit and it.results[0] != "0-0"]
        return {it.first if it.results[0] == "1-0" else it.second for it in forfeits}

    def seats(self):
        """Return each player's seats in the games that were played, such as "121"."""
        seats = dict.fromkeys(self.everyone, "")
        for it in self.encounters:
            if it.second and not it.is_forfeit:
                seats[it.first] += "1"
                seats[it.second] += "2"
        return seats


def breaks_seat_rules(seats):
    return seats.endswith(("111", "222")) or abs(seats.count("1") - seats.count("2")) > 2

"""Swiss pairing. The simulation judges each round by an exhaustive search that shares no code with it."""

from collections import Counter
from functools import cache
from itertools import permutations

import pytest
from django.test import Client

from lobby.contrib.tournaments.pairing import matching, swiss
from lobby.contrib.tournaments.pairing.entrants import Entrant
from lobby.contrib.tournaments.pairing.seats import Seats
from tests.support.swiss import Field, breaks_seat_rules

#: Up to this many players, the judge also searches the later rounds.
SMALL = 10


def pairings(players, may_meet):
    """Yield every way to pair the players. In an odd field, 0 stands for the bye."""
    stuck = set()

    def search(left):
        if not left:
            yield []
        elif left not in stuck:
            one, is_found = min(left, key=lambda it: sum(may_meet(it, other) for other in left - {it})), False
            for other in left - {one}:
                if may_meet(one, other):
                    for rest in search(left - {one, other}):
                        is_found = True
                        yield [frozenset((one, other)), *rest]
            if not is_found:
                stuck.add(left)

    return search(frozenset(players) | ({0} if len(players) % 2 else set()))


class Judge:
    """An exhaustive search of the ways to pair a field's next round."""

    def __init__(self, field):
        self.field, self.seats, self.players = field, field.seats(), frozenset(field.present)
        self.rematches = field.met()
        self.second_byes = {frozenset((it, 0)) for it in field.had_bye()}
        self.can_play = cache(self.can_play)

    def can_play(self, rounds, used):
        options = pairings(self.players, lambda *pair: frozenset(pair) not in used)
        return not rounds or any(self.can_play(rounds - 1, used.union(it)) for it in options)

    def can_avoid(self, pairs, rounds):
        """Return whether this round can avoid these pairs, and still leave later rounds with no rematch."""
        used = frozenset(self.rematches | self.second_byes)
        barred, later = self.rematches | pairs, rounds - 1 if len(self.players) <= SMALL else 0
        options = pairings(self.players, lambda *pair: frozenset(pair) not in barred)
        return any(self.can_play(later, used.union(it)) for it in options)

    def breaks_seats(self, first, second):
        seats = self.seats[first] + "1", self.seats[second] + "2"
        return self.field.games == 1 and any(map(breaks_seat_rules, seats))

    def check(self, paired, asked):
        """Assert that no fault was avoidable, and return the names of those that were not."""
        field, rounds = self.field, paired.rounds_left
        if not paired.pairs:
            assert not self.can_avoid(set(), 1)
            return ["unpairable"]
        made = {frozenset((first, second or 0)) for first, second in paired.pairs}
        assert sorted(it for pair in paired.pairs for it in pair if it) == sorted(self.players)
        assert len(made) == (len(self.players) + 1) // 2
        assert not made & self.rematches
        found = []
        if rounds < asked:
            found.append("cut")
            if len(self.players) <= SMALL:
                assert not self.can_play(rounds + 1, frozenset(self.rematches | self.second_byes))
        ordered = list(permutations(self.players, 2))
        bad_seats = {pair for pair in ordered if self.breaks_seats(*pair)}
        rules = {
            "second bye": self.second_byes,
            "bye after a forfeit": {frozenset((it, 0)) for it in field.won_by_forfeit()},
            "blocked": field.blocks,
            "seats": {frozenset(it) for it in bad_seats if it[::-1] in bad_seats},
        }
        barred = set()
        for name, pairs in rules.items():
            barred |= pairs
            if made & pairs:
                found.append(name)
                assert not self.can_avoid(barred, rounds), name
        assert all(frozenset(it) in rules["seats"] for it in bad_seats.intersection(paired.pairs))
        return found


def simulate(sizes, seeds):
    found = Counter()
    for size in sizes:
        for seed in seeds:
            field = Field("swiss", size, seed, games=2 if seed % 4 == 3 else 1)
            rounds = swiss.rounds_for(size) + seed % 3
            for paired in field.swiss_rounds(rounds):
                found.update(["rounds", *Judge(field).check(paired, rounds - field.round)])
    return found


def test_small_fields_have_no_avoidable_rematch_second_bye_or_third_seat():
    found = simulate(range(2, 13), range(12))
    assert found["cut"] and found["unpairable"]  # noqa: PT018


@pytest.mark.system
def test_every_field_up_to_40_has_no_avoidable_rematch_second_bye_or_third_seat():
    found = simulate(range(2, 13), range(100, 300)) + simulate(range(13, 41), range(100, 124))
    assert all(found[it] for it in ["cut", "unpairable", "second bye", "blocked", "seats"]), found


@pytest.mark.parametrize(
    ("size", "rounds", "events"),
    [(5, 4, 50), (5, 5, 20), (6, 4, 50), (6, 5, 20), (8, 7, 10), (10, 9, 5), (16, 5, 20), (18, 17, 1)],
)
def test_a_steady_field_plays_every_round_with_no_rematch_and_keeps_its_seats(size, rounds, events):
    for seed in range(events):
        field = Field("swiss", size, seed, is_steady=True)
        for paired in field.swiss_rounds(rounds):
            assert paired.rounds_left == rounds - field.round
            assert not any(map(breaks_seat_rules, field.seats().values()))
        assert len({frozenset(it[:2]) for it in field.encounters}) == rounds * ((size + 1) // 2)


def test_the_third_round_of_six_leaves_a_fourth():
    """After these two rounds, 1-2 5-6 3-4 would leave two groups of three who have met everyone else."""
    met = {1: [4, 6], 2: [5, 3], 3: [6, 2], 4: [1, 5], 5: [2, 4], 6: [3, 1]}
    points = {1: 2, 2: 2, 5: 1, 6: 1, 3: 0, 4: 0}
    entrants = [Entrant(it, points[it], place, met[it]) for place, it in enumerate(points)]
    trap = [{1, 2}, {5, 6}, {3, 4}]
    assert [set(it) for it in swiss.pair(entrants, set(), 1).pairs] == trap
    paired = swiss.pair(entrants, set(), 2)
    assert paired.rounds_left == 2
    assert {1, 2} in map(set, paired.pairs)
    assert {5, 6} not in map(set, paired.pairs)


def test_no_round_is_cut_where_one_early_pair_would_spoil_all_the_rest():
    """Six players have played once. Each needs both 4 and 8 as opponents, so those two must never meet."""
    met = {1: [5], 5: [1], 2: [6], 6: [2], 3: [7], 7: [3], 4: [], 8: []}
    paired = swiss.pair([Entrant(it, 0, it, met[it]) for it in sorted(met)], set(), 6)
    assert paired.rounds_left == 6
    assert {4, 8} not in map(set, paired.pairs)


def test_pairs_go_by_score_and_the_bye_to_the_lowest_who_has_had_no_free_point():
    entrants = [Entrant(number, points, number) for number, points in enumerate([2, 2, 1, 1, 1, 1, 0])]
    assert swiss.pair(entrants, set(), 1).pairs == [(0, 1), (4, 2), (3, 5), (6, None)]
    entrants[6].byes, entrants[5].has_won_by_forfeit = 1, True
    assert swiss.pair(entrants, set(), 1).pairs[-1] == (4, None)


@pytest.mark.parametrize(
    ("higher", "lower", "first"),
    [
        (Seats(1, 1), Seats(0, 1), "lower"),
        (Seats(0, 1), Seats(0, -1), "lower"),
        (Seats(0, -1), Seats(0, -1), "higher"),
        (Seats(1, 1), Seats(1, 1), "lower"),
        (Seats(-1, -1), Seats(0, -2), "lower"),
    ],
)
def test_the_first_move_goes_to_whoever_is_owed_it_most(higher, lower, first):
    entrants = [Entrant(1, 0, 0, seats=higher), Entrant(2, 0, 1, seats=lower)]
    assert swiss.pair(entrants, set(), 1).pairs == [(1, 2) if first == "higher" else (2, 1)]


def test_every_matching_is_offered_once_in_order_of_cost():
    costs = {(i, j): (7 * i + 3 * j) ** 2 % 19 for j in range(6) for i in range(j)}
    found = list(matching.cheapest_first(costs, 6))
    assert len({tuple(it) for it in found}) == len(found) == 15
    totals = [sum(costs[edge] for edge in it) for it in found]
    assert totals == sorted(totals)


def play_out(event):
    while (state := event.wait())["status"] == "running":
        event.play_round()
    return state


def test_more_rounds_than_the_field_can_play_are_cut_from_the_start(evening):
    event = evening(4, rounds=7, pause=0)
    assert event.do("start")["rounds"] == 3
    assert "Rounds: 3, cut from 7 to avoid rematches" in Client().get(event.url).text
    state = play_out(event)
    assert len({frozenset(it["players"]) for it in state["pairings"]}) == len(state["pairings"]) == 6


def test_late_entries_bring_back_rounds_that_were_cut(evening):
    event = evening(4, rounds=5, pause=0)
    event.do("start")
    for _late in range(4):
        event.enter()
    event.play_round()
    assert event.wait()["rounds"] == 5


@pytest.mark.parametrize(("action", "waits"), [("withdraw", False), ("pause", True)])
def test_two_who_have_met_are_not_paired_again_when_the_others_go(evening, action, waits):
    event = evening(4, pause=0, no_show=60)
    event.do("start")
    for player in event.seated(event.games()[0]):
        event.do(action, player)
    event.play_round()
    assert (event.wait()["status"] == "running") == waits
    state = event.wait(300)
    assert (state["status"], state["round"]) == ("finished", 1)


def test_a_round_that_lacked_opponents_is_paired_when_they_come_back(evening):
    event = evening(4, pause=0)
    event.do("start")
    away = event.seated(event.games()[0])
    for player in away:
        event.do("pause", player)
    event.play_round()
    assert event.wait(100)["round"] == 1
    event.do("join", away[0])
    assert event.wait()["round"] == 2

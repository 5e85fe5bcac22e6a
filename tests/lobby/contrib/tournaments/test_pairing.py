"""Arena and round robin pairings. Each seed is one tournament."""

from collections import Counter
from itertools import combinations

from lobby.contrib.tournaments.pairing import arena, round_robin
from lobby.contrib.tournaments.pairing.entrants import Entrant
from tests.support.swiss import Field

TOURNAMENTS = 1000


def test_arena_pairings_keep_the_rules_as_players_come_and_go():
    for seed in range(TOURNAMENTS):
        # Every size from 2 to 64, but mostly small ones, where the rules conflict.
        size = 2 + seed // 15 % 63 if seed % 15 == 0 else 2 + seed % 11
        field, playing = Field("arena", size, seed, games=1 + seed % 2), []
        for _step in range(8):
            field.come_and_go()
            free = field.present - {it for pair in playing for it in pair}
            pairs = arena.pair(field.entrants(free), field.blocks, others_are_playing=bool(playing))
            paired = [it for pair in pairs for it in pair]
            assert len(set(paired)) == len(paired), seed
            assert set(paired) <= free, seed
            last_opponents = {one: other for it in field.encounters for one, other in (it[:2], it[1::-1])}
            unwanted = {frozenset(it) for it in last_opponents.items()} | field.blocks
            if {frozenset(pair) for pair in pairs} & unwanted:
                assert not playing, seed
                assert {frozenset(pair) for pair in combinations(free, 2)} <= unwanted, seed
            left_out = combinations(free - set(paired), 2)
            assert {frozenset(pair) for pair in left_out} <= unwanted, seed
            assert playing or pairs or len(free) < 2, seed
            field.play(pairs)
            playing = [pair for pair in playing + pairs if field.rng.random() < 0.5]


def test_an_arena_pairs_neighbours_and_leaves_out_whoever_waited_least():
    entrants = [Entrant(n, 0, n, last_paired=9 if n == 2 else 1) for n in range(5)]
    assert [set(it) for it in arena.pair(entrants, set(), others_are_playing=True)] == [{0, 1}, {3, 4}]


def test_in_a_round_robin_everyone_meets_once_with_balanced_first_moves():
    for size in range(2, 65):
        field = Field("round_robin", size, 0, is_steady=True)
        for number in range(1, round_robin.rounds_for(size) + 1):
            pairs = round_robin.pair(field.everyone, number)
            assert sorted(it for pair in pairs for it in pair if it) == field.everyone
            field.play(pairs)
        games = sorted(tuple(sorted(it[:2])) for it in field.encounters if it.second)
        assert games == list(combinations(field.everyone, 2))
        byes = Counter(it.first for it in field.encounters if it.second is None)
        assert byes == Counter(field.everyone if size % 2 else [])
        assert max(abs(it.count("1") - it.count("2")) for it in field.seats().values()) == 1 - size % 2

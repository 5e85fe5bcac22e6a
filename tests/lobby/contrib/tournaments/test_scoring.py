from lobby.contrib.tournaments.scoring import Encounter, score

A, B, C, D, E, F = range(1, 7)
WIN, LOSS, DRAW = ["1-0"], ["0-1"], ["draw"]


def table(format, entrants, encounters, **terms):
    scores = score(format, entrants, [Encounter(*it) for it in encounters], **terms)
    return [(it.rank, it.entrant, it.points, *it.tiebreaks.values()) for it in scores.standings]


WITH_BYES = [
    *[(A, C, WIN, 1), (D, B, LOSS, 1), (E, None, WIN, 1)],
    *[(B, A, DRAW, 2), (C, E, DRAW, 2), (D, None, WIN, 2)],
    *[(A, D, LOSS, 3), (E, B, DRAW, 3), (C, None, WIN, 3)],
]
#: F arrives for round 2. D misses round 1's game, and comes back for round 3. C leaves after round 2.
WITH_ABSENCES = [
    *[(A, C, WIN, 1), (D, B, LOSS, 1, True), (E, None, WIN, 1)],
    *[(B, A, DRAW, 2), (C, E, WIN, 2), (F, None, WIN, 2)],
    *[(A, F, WIN, 3), (E, B, DRAW, 3), (D, None, WIN, 3)],
    *[(E, A, LOSS, 4, True), (F, D, LOSS, 4), (B, None, WIN, 4)],
]


def test_a_bye_counts_as_a_win_against_ones_own_score_up_to_half_of_the_rounds():
    """
         R1   R2   R3  points  Buchholz          Sonneborn-Berger
    A    +C   =B   -D   1.5    1.5+2+2   = 5.5   1.5 + 2/2         = 2.5
    B    +D   =A   =E   2      2+1.5+2   = 5.5   2 + 1.5/2 + 1     = 3.75
    C    -A   =E   bye  1.5    1.5+2+1.5 = 5     2/2 + 1.5         = 2.5
    D    -B   bye  +A   2      2+1.5+1.5 = 5     1.5 + 1.5         = 3
    E    bye  =C   =B   2      1.5+1.5+2 = 5     1.5 + 1.5/2 + 2/2 = 3.25
    """
    assert table("swiss", [A, B, C, D, E], WITH_BYES) == [
        (1, B, 2, 5.5, 3.75),
        (2, E, 2, 5, 3.25),
        (3, D, 2, 5, 3),
        (4, A, 1.5, 5.5, 2.5),
        (5, C, 1.5, 5, 2.5),
    ]


def test_forfeits_late_entries_and_withdrawals_count_as_gacrux_counts_them():
    """The figures are those of gacrux 1.11.65, by `gacrux_table` in benchmarks/swiss_pairing.py."""
    assert table("swiss", [A, B, C, D, E, F], WITH_ABSENCES) == [
        (1, A, 3.5, 7.5, 6),
        (2, B, 3, 9, 6.5),
        (3, D, 2, 7, 3),
        (4, E, 1.5, 8, 3),
        (5, F, 1, 7.5, 1),
        (6, C, 1, 7, 1.5),
    ]


def test_with_two_games_in_a_pairing_an_unplayed_round_counts_double():
    doubled = [(first, second, results * 2, *rest) for first, second, results, *rest in WITH_ABSENCES]
    single = table("swiss", [A, B, C, D, E, F], WITH_ABSENCES)
    assert table("swiss", [A, B, C, D, E, F], doubled, games=2) == [
        (rank, entrant, 2 * points, 2 * buchholz, 4 * berger)
        for rank, entrant, points, buchholz, berger in single
    ]


def test_a_tournament_that_finished_under_the_old_tiebreaks_keeps_them():
    assert table("swiss", [A, B, C, D, E], WITH_BYES, has_fide_tiebreaks=False) == [
        (1, B, 2, 5.5, 3.75),
        (2, E, 2, 3.5, 1.75),
        (3, D, 2, 3.5, 1.5),
        (4, A, 1.5, 5.5, 2.5),
        (5, C, 1.5, 3.5, 1),
    ]


def test_a_no_show_is_an_unplayed_round_but_a_resignation_is_not(evening):
    swiss = evening(4, no_show=20)
    swiss.do("start")
    resigned, missed = swiss.games()
    losers = swiss.seated(resigned)[1], swiss.seated(missed)[0]
    swiss.resign(resigned)
    swiss.wait(20)
    assert [swiss.standing(it)["tiebreaks"]["buchholz"] for it in losers] == [1, 0]


def test_the_direct_result_is_applied_again_among_those_still_tied():
    """A, B, C and D have 2 each. Among those four A and B scored 2, and B beat A."""
    games = [(A, B, LOSS), (A, C, WIN), (A, D, WIN), (B, C, LOSS), (B, D, WIN), (C, D, LOSS)]
    games += [(C, E, WIN), (D, E, WIN)]
    assert [it[:2] for it in table("round_robin", [A, B, C, D, E], games)[:4]] == [
        (1, B),
        (2, A),
        (3, D),
        (4, C),
    ]
    before = table("round_robin", [A, B, C, D, E], games, has_fide_tiebreaks=False)
    assert [it[0] for it in before] == [1, 1, 3, 3, 5]


def test_round_robin_tiebreaks_match_a_cross_table_worked_by_hand():
    """B beat A. C and D drew, so Sonneborn-Berger decides between them.

       A  B  C  D  E  F  points  direct  Sonneborn-Berger
    A  .  0  1  1  1  ½   3.5     0      2.5 + 2.5 + 2 + 1/2         = 7.5
    B  1  .  0  ½  1  1   3.5     1      3.5 + 2.5/2 + 2 + 1         = 7.75
    C  0  1  .  ½  0  1   2.5     ½      3.5 + 2.5/2 + 1             = 5.75
    D  0  ½  ½  .  ½  1   2.5     ½      3.5/2 + 2.5/2 + 2/2 + 1     = 5
    E  0  0  1  ½  .  ½   2       0      2.5 + 2.5/2 + 1/2           = 4.25
    F  ½  0  0  0  ½  .   1       0      3.5/2 + 2/2                 = 2.75
    """
    games = [
        *[(A, B, LOSS), (A, C, WIN), (A, D, WIN), (A, E, WIN), (A, F, DRAW)],
        *[(B, C, LOSS), (B, D, DRAW), (B, E, WIN), (B, F, WIN)],
        *[(C, D, DRAW), (C, E, LOSS), (C, F, WIN), (D, E, DRAW), (D, F, WIN), (E, F, DRAW)],
    ]
    assert table("round_robin", [A, B, D, C, E, F], games) == [
        (1, B, 3.5, 1, 7.75),
        (2, A, 3.5, 0, 7.5),
        (3, C, 2.5, 0.5, 5.75),
        (4, D, 2.5, 0.5, 5),
        (5, E, 2, 0, 4.25),
        (6, F, 1, 0, 2.75),
    ]


def test_the_direct_result_outranks_sonneborn_berger():
    """A and B have 1 each. A beat C, who has 2, but lost to B."""
    games = [(A, B, LOSS), (A, C, WIN), (C, D, WIN), (C, E, WIN)]
    assert table("round_robin", [A, B, C, D, E], games)[1:3] == [(2, B, 1, 1, 1), (3, A, 1, 0, 2)]


def test_arena_points_double_after_two_wins_until_a_game_is_not_won():
    results = [WIN, WIN, WIN, WIN, DRAW, WIN, WIN, LOSS, WIN]
    scores = score("arena", [A, B], [Encounter(A, B, it) for it in results])
    assert scores.points == [(2, 0), (2, 0), (4, 0), (4, 0), (2, 1), (2, 0), (2, 0), (0, 2), (2, 0)]


def test_a_streak_runs_through_both_games_of_a_pairing():
    scores = score("arena", [A, B, C], [Encounter(A, B, LOSS + WIN), Encounter(C, A, LOSS + LOSS)])
    assert scores.points == [(2, 2), (0, 6)]
    assert [it.entrant for it in scores.standings if it.is_on_streak] == [A]


def test_those_whom_nothing_separates_share_a_rank():
    assert [it[0] for it in table("swiss", [A, B, C, D], [(A, B, WIN, 1), (C, D, WIN, 1)])] == [1, 1, 3, 3]

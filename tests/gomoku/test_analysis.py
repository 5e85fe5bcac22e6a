"""Set-up positions, the engine's lines, and SGF as a tree."""

from random import Random

import pytest

from gomoku import setups
from gomoku.lines import find_lines
from gomoku.records import sgf, sgf_trees
from gomoku.rules import Options, position_after
from lobby.analysis import MOST_NODES, TreeFile
from lobby.contrib.analysis.tree import Tree
from lobby.core.refusals import message_of
from lobby.games import kinds
from lobby.rules import Outcome, Refusal

RENJU = Options(rule="renju")


def end_of(position, moves):
    for move in moves:
        position = position.apply(position.to_act()[0], move)
    return position


def read(text):
    found = sgf_trees.read(text, Options())
    return [tuple(filter(lambda it: it != "", node)) for node in found.nodes[1:]], [
        *map(message_of, found.notes)
    ]


def written(tree):
    return sgf_trees.write(TreeFile(tree.options, tree.nodes), tree.replayed()[1]).decode()


def test_a_set_up_position_keeps_the_rules():
    position = setups.read(RENJU, "setup black g8 i8 h7 h9 next black")
    assert position.view(None, over=False).forbidden == ["h8"]
    assert setups.read(RENJU, "setup white a1 a2 a3 a4 a5 next white").outcome() == Outcome(1, "line")
    assert setups.read(RENJU, "setup black a1 a2 a3 a4 a5 a6").outcome() is None
    with pytest.raises(Refusal, match="cannot both"):
        setups.read(RENJU, "setup black a1 a2 a3 a4 a5 white c1 c2 c3 c4 c5")


@pytest.mark.usefixtures("kernel")
class TestLines:
    def test_the_only_defence_comes_first_and_the_others_are_shown_losing(self):
        position = setups.read(Options(), "setup black g8 h9 g10 white h8 i8 j8 k8 next black")
        best, *others = find_lines(Options(), position)
        assert (best.moves[0], abs(best.standing) < 1) == ("l8", True)
        assert [(it.standing, it.wins_in, it.moves[1:]) for it in others] == [(-1, None, ["l8"])] * 2

    def test_a_chain_of_fours_is_played_to_its_five(self):
        position = setups.read(Options(), "setup black g8 o1 o2 o3 o4 white h8 i8 j8 k10 k11 o5 next white")
        best = find_lines(Options(), position)[0]
        assert (best.moves[0], best.standing, best.wins_in) == ("k8", -1, 3)
        assert end_of(position, best.moves).outcome() == Outcome(1, "line")

    def test_the_seat_that_chose_black_is_the_one_that_wins_with_it(self):
        options = Options(opening="swap2")
        position = position_after(options, ["h8", "a1", "i8", "black", "a3", "j8", "o1"])
        assert [(it.standing, it.wins_in) for it in find_lines(options, position)[:2]] == [(-1, 2)] * 2

    @pytest.mark.parametrize(
        "options",
        [Options(size=3, line=3), Options(opening="swap2"), RENJU.model_copy(update={"opening": "soosyrv8"})],
        ids=["small", "swap2", "soosyrv8"],
    )
    @pytest.mark.parametrize("kernel", ["compiled"], indirect=True)
    @pytest.mark.system
    def test_every_line_is_legal_from_the_first_move_on(self, options):
        position = options.start()
        while position.placed < 6:
            lines = find_lines(options, position)
            assert len({line.moves[0] for line in lines}) == len(lines) > 0
            assert all(end_of(position, line.moves) for line in lines)
            position = end_of(position, lines[0].moves[:1])


def test_variations_comments_and_set_up_stones_are_read():
    nodes, notes = read("(;GM[4]RU[Free]AB[aa:ab]AW[oo]C[a\\]\nb](;W[hh]N[x]C[y];AE[aa]PL[W])(;W[ih]))")
    assert nodes == [
        (0, "setup black a14 a15 white o1 next white", "a]\nb"),
        (1, "h8", "x\ny"),
        (2, "setup black a14 white h8 o1 next white"),
        (1, "i8"),
    ]
    assert notes == []


@pytest.mark.parametrize(
    ("text", "moves", "note"),
    [
        (";B[hh];B[ih]", ["h8", "setup black h8 next black", "i8"], "Line 1: a move is out of turn"),
        (";B[hh](;W[hh];B[aa])(;W[ih])", ["h8", "i8"], "There is already a stone on h8."),
        (";B[hh]ZZ[1]", ["h8"], "“ZZ[1]” was not understood"),
        (";B[hh]C[oops;W[ih]", ["h8"], "was not understood"),
        (";B[hh])(;B[aa]", ["h8"], "This is game 1 of 2"),
    ],
)
def test_what_is_changed_or_left_out_is_said(text, moves, note):
    nodes, (said,) = read(f"(;GM[4]RU[Renju]{text})")
    assert [node[1] for node in nodes] == moves
    assert note in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("h8 i9", "this is not SGF"),
        ("(;GM[3];B[aa])", "another game"),
        ("(;GM[4];B[hh]", "closing bracket"),
        pytest.param("(;" + "(;B[hh])" * (MOST_NODES + 1) + ")", "more than", id="too many"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused(text, message):
    with pytest.raises(Refusal, match=message):
        read(text)


@pytest.mark.parametrize("seed", range(20))
def test_any_tree_is_read_back_as_it_was_written(seed):
    rng, kind = Random(seed), kinds["gomoku"]
    tree = Tree(kind, rng.choice([Options(size=20), Options(size=9, opening="swap2"), RENJU]))
    for _step in range(60):
        cell = f"{rng.choice('abcdefghi')}{rng.randint(1, 9)}"
        try:
            match rng.randrange(8):
                case 0:
                    tree = tree.at(rng.randrange(len(tree.nodes)))
                case 1:
                    tool = rng.choice(["black", "white", "turn"])
                    tree = tree.set_up(kind.analysis.edit(tree.position, tool, cell))
                case 2:
                    tree = tree.commented(rng.choice(["a]b\\", "五\n\n(目)", "[x]"]))
                case _:
                    tree = tree.played(rng.choice([cell, cell, "pass", "white"]))
        except Refusal:
            continue
    found = sgf_trees.read(written(tree), Options())
    assert (found.options, found.nodes, found.notes) == (tree.options, list(tree.nodes), [])


def test_a_games_file_and_an_analysis_of_it_are_read_by_each_others_reader():
    moves, tree = ["h8", "h9", "i8", "black", "g7"], Tree(kinds["gomoku"], Options(opening="swap2"))
    for move in moves:
        tree = tree.played(move)
    record = sgf.find(written(tree))[0].read(None)
    assert [played.move for played in record.moves] == moves
    assert sgf_trees.read(sgf.write(record).decode(), Options()).nodes == list(tree.nodes)

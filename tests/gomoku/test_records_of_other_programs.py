"""PlayOK, RenjuNet, ORC Game Center, RenLib, position links, and what a file says of its rule and result."""

from base64 import urlsafe_b64encode
from datetime import UTC, datetime

import pytest

from gomoku.records import FORMATS, sgf_syntax
from lobby.records.reading import find_games
from lobby.rules import Outcome, Refusal

from .records import fault, moves, notes, read
from .samples import GAME, PLAYOK, RENJUNET, SAMPLES, SGF_MOVES

DAY = datetime(2030, 1, 2, tzinfo=UTC)
BLACK_WON, WHITE_WON = Outcome(0, "imported"), Outcome(1, "imported")
DOUBLE_THREE = "h8 a1 i8 a3 j9 a5 j10 a7 j8"
OVERLINE = "c8 a1 d8 a3 e8 a5 g8 a7 h8 a9 f8"


def sgf(played, root=""):
    points = (cell[0] + "onmlkjihgfedcba"[int(cell[1:]) - 1] for cell in played.split())
    return f"(;SZ[15]{root}" + "".join(f";{'BW'[n % 2]}[{it}]" for n, it in enumerate(points)) + ")"


def psq(played, last_line):
    lines = (f"{ord(cell[0]) - 96},{16 - int(cell[1:])},0\n" for cell in played.split())
    return f"Piskvorky 15x15, 11:11, 0\n{''.join(lines)}a.zip\nb.zip\n-1\n{last_line}\n"


@pytest.mark.parametrize("played", [DOUBLE_THREE, OVERLINE])
@pytest.mark.parametrize("name", ["sgf", "sgf-without-result", "psq"])
def test_a_renju_game_that_ends_on_a_foul_is_whites_win(name, played):
    file = psq(played, "2,Renju") if name == "psq" else sgf(played, "RU[Renju]" + "RE[W+]" * (name == "sgf"))
    *legal, foul = played.split()
    assert (read(file).options.rule, read(file).outcome, moves(file)) == ("renju", WHITE_WON, " ".join(legal))
    assert notes(file).endswith(f"move {len(legal) + 1} is on {foul}, which renju forbids, so white wins.")


def test_a_guessed_rule_fits_the_files_result_and_is_told():
    assert read(sgf(OVERLINE, "RE[B+]")).outcome == Outcome(0, "line")
    assert read(sgf(OVERLINE, "RE[W+]")).outcome == WHITE_WON
    assert notes(OVERLINE) == "The file names no rule, so the game was read as freestyle."
    assert notes(GAME) == ""


@pytest.mark.parametrize(
    ("rule", "winner"), [("freestyle", 0), ("exact", None), ("renju", 1), ("caro", 0), ("caro_exact", None)]
)
def test_the_importers_rule_decides(rule, winner):
    record = read(sgf(OVERLINE, "RU[Freestyle]"), rule=rule)
    assert (record.options.rule, record.outcome and record.outcome.winner) == (rule, winner)
    assert ("names the rule freestyle" in notes(sgf(OVERLINE, "RU[0]"), rule=rule)) == (rule != "freestyle")


def test_the_importers_rule_never_gives_way():
    assert "which renju forbids" in fault(f"{DOUBLE_THREE} a9", rule="renju")
    with pytest.raises(Refusal, match="bad_option"):
        read("Piskvorky 3x3\n1,1", rule="renju")


@pytest.mark.parametrize(
    ("root", "rule", "outcome"),
    [
        ("5A[ii]RE[W+Resign]", "freestyle", Outcome(1, "resigned")),
        ("GN[Bob-Ann(B) : RIF rule]", "renju", None),
        ("GN[Bob-Ann(B) : Jonsson rule]", "renju", None),
        ("GN[Renju club]", "freestyle", None),
        ("RE[B+Draw]", "freestyle", Outcome(None, "agreed")),
        ("RU[0]RE[W+1]", "freestyle", WHITE_WON),
        ("RU[9]RE[W+1]TE[White win by time forfeit]", "caro_exact", Outcome(1, "time")),
    ],
)
def test_sgf_is_read_as_orc_and_c_gomoku_cli_write_it(root, rule, outcome):
    file = f"(;GM[5]{root}{SGF_MOVES};)"
    assert (moves(file), read(file).options.rule, read(file).outcome) == (GAME, rule, outcome)


@pytest.mark.parametrize(
    ("file", "played", "said"),
    [
        ("(;AB[hh:ih]AW[hg];W[gh])", "h8 h9 i8 g8", "set up"),
        ("(;AB[hh:ih];W[hg])", "h8 h9 i8", "set up"),
        ("(;B[hh](;W[hg])(;W[aa]))", "h8 h9", "variations were left out"),
        ("(;B[hh]C[good])", "h8", "comments"),
        ("(;B[hh])\n(;B[aa])", "h8", "game 1 of 2"),
        ("(;5A[ii];B[hh])", "h8", "other fifth moves"),
        ("(;SW[NO];B[hh])", "h8", "swaps and other fifth moves"),
        ("(;B[hh];W[];B[tt])", "h8", "passes after the last stone"),
        ("(;B[hh];X[ii])", "h8", "“X[ii]” was not understood"),
        ("(;RU[Pente];B[hh])", "h8", "“RU[Pente]” was not understood"),
        ("(;RE[Ann won];B[hh])", "h8", "“RE[Ann won]” was not understood"),
        ("Club night\nh8 h9", "h8 h9", "Line 1: “club night” was not understood"),
        (psq("h8", "2,Pente"), "h8", "Line 6: “2,Pente” was not understood"),
    ],
)
def test_what_is_left_out_is_told_in_a_note(file, played, said):
    assert moves(file) == played
    assert said in notes(file)


@pytest.mark.parametrize("file", [f"{GAME} -- a1", f"{GAME}\npass\na1", f"(;{SGF_MOVES};B[];W[ao])"])
def test_a_pass_keeps_the_colours_of_later_stones(file):
    record = read(file)
    assert (record.options.rule, record.moves[-2:]) == ("renju", [(0, "pass"), (1, "a1")])


@pytest.mark.parametrize(
    ("typed", "opening"),
    [("h8 swap h9 i8", "taraguchi10"), ("h8 h9 i8 swap g8 declare 2 offer a1 b2\nb2 j8", "soosyrv8")],
)
def test_a_move_list_may_hold_a_renju_opening(typed, opening):
    assert read(typed).options.opening == opening


def test_the_sgf_parser_gives_whole_trees():
    (tree,) = sgf_syntax.parse("(;AB[aa][bb]C[a \\] b\nc](;B[hh];W[ii])(;B[gg]))")
    (root,) = tree.root.children
    assert [(it.name, it.values) for it in root.properties] == [("AB", ["aa", "bb"]), ("C", ["a ] b\nc"])]
    lines = [[node.properties[0].text for node in child.main_line()] for child in root.children]
    assert lines == [["hh", "ii"], ["gg"]]


@pytest.mark.parametrize("black", ["ann", "k2"])
def test_playok_gives_names_date_and_result(black):
    record = read(PLAYOK.replace("ann", black))
    assert (record.names, record.finished, record.outcome) == ((black, "bob"), DAY, WHITE_WON)
    assert (" ".join(move for _seat, move in record.moves), record.options.rule) == (GAME, "exact")


@pytest.mark.parametrize(
    ("turns", "played", "seats"),
    [
        ("1. h8 h9 2. i8 white 3. -- g8", "h8 h9 i8 white g8", "00011"),
        ("1. h8 h9 2. i8 black 3. g8 j8", "h8 h9 i8 black g8 j8", "000101"),
        ("1. h8 h9 2. i8 g8 3. j8 black 4. -- a1", "h8 h9 i8 g8 j8 black a1", "0001101"),
    ],
)
def test_playoks_tags_and_result_go_by_seat_whatever_the_colours(turns, played, seats):
    file = PLAYOK.partition("1. h8")[0] + f"{turns} 0-1"
    record = read(file)
    assert (moves(file), "".join(str(seat) for seat, _move in record.moves)) == (played, seats)
    assert (record.names, record.outcome, record.notes) == (("ann", "bob"), WHITE_WON, ())


def test_playoks_gomoku_has_two_game_types():
    assert read(PLAYOK.replace("61,15", "60,15")) == read(PLAYOK)


@pytest.mark.parametrize(
    ("turns", "played"),
    [
        ("1. h8 h9 2. i8 g8 3. j8 i9 4. -- a1 5. b1", "h8 h9 i8 g8 j8 i9"),
        ("1. h8 h9 2. i8 g8 3. j8 -- 4. white -- 5. a1 -- 6. b1", "h8 h9 i8 g8 j8 white a1"),
    ],
)
def test_a_playok_game_is_read_up_to_a_pass_and_keeps_its_result(turns, played):
    file = PLAYOK.partition("1. h8")[0] + f"{turns} 0-1"
    assert (moves(file), read(file).options.rule, read(file).outcome) == (played, "exact", WHITE_WON)
    assert notes(file).startswith("Line 9: this move and those after it were left out.")
    assert "is a pass" in notes(file)


def test_a_playok_game_keeps_its_pass_if_the_importer_chooses_renju():
    record = read(PLAYOK.replace("k8", "--"), rule="renju")
    assert record.moves[-2:] == [(0, "pass"), (1, "j10")]


@pytest.mark.parametrize("turns", ["h8 -- h9 i8", "h8 a1 i8 a2 j8 a3 k8 a4 l8 -- b1"])
def test_a_playok_pass_in_the_opening_or_after_the_end_is_a_fault(turns):
    assert "is a pass" in fault(PLAYOK.partition("1. h8")[0] + turns)


def test_renjunet_gives_names_rule_date_and_result():
    record = read(RENJUNET)
    assert (record.names, record.finished, record.outcome) == (("Ann Lee", "Bob"), DAY, WHITE_WON)
    assert (moves(RENJUNET), record.options.rule) == (GAME, "renju")
    assert read(RENJUNET.replace('rule="1"', 'rule="7"')).options.rule == "exact"
    assert read(RENJUNET.replace('bresult="0"', 'bresult="0.5"')).outcome == Outcome(None, "agreed")
    assert "other fifth moves" in notes(RENJUNET.replace('alt=""', 'alt="g7"'))


def test_xml_entities_are_never_expanded():
    file = RENJUNET.replace("<database>", '<!DOCTYPE d [<!ENTITY a "Eve">]><database>').replace("Ann", "&a;")
    assert fault(file) == "Line 4: this is not well-formed XML."


@pytest.mark.parametrize(
    "file",
    [
        SAMPLES["gomocalc"],
        SAMPLES["playok-link"],
        SAMPLES["playok-link"].replace("+", "%2B"),
        SAMPLES["renjuportal"],
        SAMPLES["renjuportal"].replace("//", "//v1.").replace("?mvs", "/?mv"),
        f"Look at this ({SAMPLES['gomocalc']}).",
        f"https://www.playok.com/p/?g=gm.{urlsafe_b64encode(PLAYOK.encode()).decode().rstrip('=')}",
        bytes([8, 112, 97, 113, 111, 114, 98, 115, 84]),
    ],
)
def test_a_link_or_a_pos_file_gives_its_position(file):
    assert moves(file) == GAME


def test_a_typed_list_is_not_taken_for_a_pos_file_of_the_same_length():
    assert moves("\th8i9j7k10") == "h8 i9 j7 k10"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("https://www.playok.com/p/?g=gm123456", "holds no moves"),
        ("https://www.renju.net/tournament/2971/game/141231/", "holds no moves"),
        ("renju.net/game/141231", "holds no moves"),
        ("My game: https://games.example.org/view?id=7 (lost)\n", "holds no moves"),
        ("My game, which I lost", "not a game record"),
        ("https://renjuportal.com/board?mvs=77768", "are damaged"),
        (b"\xffRenLib\xff\x03\x00" + b"\xff" * 10 + b"x\x00", "“Save Position As”"),
        (PLAYOK.replace("61,15", "20"), "not PlayOK’s Gomoku"),
        (RENJUNET.replace("j10", "h8"), "Line 7: move 8 is on h8"),
        (b"", "empty"),
    ],
)
def test_a_file_that_holds_no_game_is_refused_with_the_cause(file, cause):
    assert cause in fault(file)


@pytest.mark.parametrize(
    ("file", "title"),
    [
        (PLAYOK.replace("j10", "h8") + "\n" + PLAYOK, "ann – bob · 2030.01.02 · 0-1"),
        (sgf("h8 h8") + sgf(GAME, "PB[Ann]RE[B+R]"), "Ann – ? · B+R"),
        (psq("z1 h8", "") + psq(GAME, ""), "a.zip – b.zip"),
        (RENJUNET.replace("<games>", "<games><game/>"), "Ann Lee – Bob · Club · 0-1"),
    ],
    ids=["playok", "sgf", "psq", "renjunet"],
)
def test_a_faulty_game_does_not_hide_the_others_in_its_file(file, title):
    assert find_games(file.encode(), FORMATS)[1].title == title
    assert fault(file).startswith("Line ")
    assert " ".join(move for _seat, move in read(file, game=2).moves) == GAME
    assert notes(file, game=2) == "This is game 2 of 2 in the file. The others were left out."

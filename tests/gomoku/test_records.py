"""Reading and writing each record format, with small files of our own."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import product
from random import Random

import pytest

from gomoku.records import FORMATS
from gomoku.rules import Options
from lobby.games import kinds
from lobby.rules import Outcome
from tests.support import docs

from .records import WRITERS, fault, game, moves, notes, random_game, read

PSQ = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,7,12\n8,7,345\nJiří\nNováková\n-1\n"
SGF = "(;GM[4]FF[4]SZ[15]PB[Jiří]PW[Nováková]\n;B[hh];W[ig]\n;B[hg])\n"
LIST = "1. h8 i9\n2. h9\n"
#: In legacy encodings, the second byte of 表, 能, 功 and 許 is `\`, and of ゾ, 也 and ー a bracket.
LEGACY_NAMES = {
    "cp1252": ["José", "Zoë", "O’Neill", "Åsa"],
    "cp1250": ["Jiří", "Győző Fűr", "Łukasz Wałęsa"],
    "iso8859-2": ["Laštovička", "Miloš"],
    "cp1251": ["Иван", "Лев", "Ann"],
    "koi8-r": ["Владимир", "Ян Б"],
    "gbk": ["曹冬", "張", "乚", "Ann"],
    "shift_jis": ["表", "能", "ゾウ", "ゾー", "中村茂", "Ann"],
    "big5": ["許功", "林書玄", "也", "Ann"],
    "euc_kr": ["김민수", "이"],
    "euc_jp": ["中村茂", "たなか"],
}
FIVE = "a1 a3 b1 b3 c1 c3 d1 d3 e1"
PAST_AN_OVERLINE = "a1 a3 b1 c3 c1 e3 e1 g3 f1 i3 d1 k3"


def test_the_kind_offers_the_formats():
    assert kinds["gomoku"].formats == FORMATS
    assert WRITERS.keys() == {"psq", "sgf"}


@pytest.mark.parametrize("file", [PSQ, SGF, LIST])
def test_files_count_rows_from_the_top_and_lists_from_the_bottom(file):
    record = read(file)
    assert record.moves == [(0, "h8"), (1, "i9"), (0, "h9")]
    assert (record.options, record.outcome, record.cut_short) == (Options(), None, None)


@pytest.mark.parametrize("file", [PSQ, SGF, LIST], ids=["psq", "sgf", "list"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1250"),
        lambda text: ("\n \n" + text.replace("\n", " \t\n\n  ")).encode(),
        lambda text: f"From the club's evening\n{text}\nBlack wins\nSent 2030-01-02T10:00\n".encode(),
        lambda text: text.strip().encode() + b"\x1a",
    ],
    ids=["crlf", "cr-bom", "utf16", "utf16-unmarked", "legacy", "blanks", "surrounded", "ctrl-z"],
)
def test_a_file_as_people_save_it_is_the_same_game(file, save):
    assert replace(read(save(file)), notes=()) == read(file)


@pytest.mark.parametrize("file", [PSQ, SGF, LIST], ids=["psq", "sgf", "list"])
def test_the_case_of_letters_does_not_matter(file):
    assert moves(file.upper()) == moves(file.lower()) == "h8 i9 h9"


@pytest.mark.parametrize(
    "text", ["", "hello", "1,2,3", '{"moves": ["h8"]}', '{\n"moves": [\n"h8"]}', "<svg/>"]
)
def test_no_format_claims_other_text(text):
    assert ("not a game record" if text else "the file is empty") in fault(text)


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.system
def test_export_then_import_gives_the_same_game(name):
    rng = Random(7)
    for _ in range(300):
        record = random_game(rng)
        expected = record if name == "sgf" else replace(record, finished=None)
        assert read(WRITERS[name](record)) == expected


@pytest.mark.parametrize("name", WRITERS)
def test_the_documented_examples_are_what_is_written(name):
    record = game("h8 i9 h9", names=("Ann", "Bob"), outcome=Outcome(0, "resigned"))
    assert (
        WRITERS[name](record).decode().splitlines() == docs.blocks("gomoku-records.md", name)[0].splitlines()
    )


def test_psq_is_written_as_piskvork_writes_it_with_one_more_line():
    record = game("h8 a1 o15", names=("Ann", "3,4"), outcome=Outcome(1, "time"))
    assert WRITERS["psq"](record).decode().split("\r\n") == [
        *("Piskvorky 15x15, 0:0, 0", "8,8,0", "1,15,0", "15,1,0", "homo-1", "homo-2", "-1"),
        *("Parlour rule=freestyle line=5 opening=free result=white:time black=Ann white=3,4", ""),
    ]


def test_psq_never_gives_piskvork_a_players_name_as_a_program_to_run():
    record = game("h8 i9", names=("notepad.exe", "Jiří 100%"))
    *piskvork_lines, metadata = WRITERS["psq"](record).decode().splitlines()
    assert piskvork_lines[3:] == ["homo-1", "homo-2", "-1"]
    assert metadata.endswith(" black=notepad.exe white=Jiří%20100%25")
    assert read(WRITERS["psq"](record)).names == record.names


def test_a_psq_that_the_first_release_wrote_keeps_its_names():
    file = 'Piskvorky 15x15, 0:0, 0\n8,8,0\nAnn\n"3,4"\n-1\nParlour rule=exact line=5 opening=free\n'
    assert read(file).names == ("Ann", "3,4")


@pytest.mark.parametrize("encoding", LEGACY_NAMES)
@pytest.mark.parametrize("file", [PSQ, SGF, SGF.replace("\n", "")], ids=["psq", "sgf", "sgf-one-line"])
def test_the_moves_are_right_whatever_becomes_of_names_in_a_legacy_encoding(file, encoding):
    for black, white in product(LEGACY_NAMES[encoding], repeat=2):
        saved = file.replace("Jiří", black).replace("Nováková", white).encode(encoding)
        assert moves(saved) == "h8 i9 h9", (black, white)


def test_sgf_names_the_players_and_the_winner_by_colour_after_swap2():
    options = {"rule": "exact", "opening": "swap2"}
    record = game("h8 a1 o15 black b2", options=options, names=("Ann", "B]b"), outcome=Outcome(1, "resigned"))
    assert WRITERS["sgf"](record).decode().splitlines() == [
        "(;GM[4]FF[4]CA[UTF-8]SZ[15]RU[Standard]PB[B\\]b]PW[Ann]RE[B+Resign]"
        "GC[Parlour rule=exact line=5 opening=swap2 choice=4:black]",
        ";B[hh];W[ao];B[oa];W[bn]",
        ")",
    ]


@pytest.mark.parametrize(
    ("played", "rule"),
    [
        (FIVE, "freestyle"),
        (PAST_AN_OVERLINE, "exact"),
        ("b1 a1 c1 g1 d1 a3 e1 c3 f1 e3", "caro"),
    ],
)
def test_the_rule_is_the_first_under_which_the_whole_game_is_legal(played, rule):
    assert (read(played).options.rule, moves(played)) == (rule, played)


def test_a_rule_that_the_file_names_gives_way_with_a_note_if_the_game_breaks_it():
    double_three = ";B[hh];W[aa];B[ih];W[ca];B[ji];W[ea];B[jj];W[ga]"
    assert read(f"(;RU[Renju]{double_three})").options.rule == "renju"
    played_on = f"(;RU[Renju]{double_three};B[jh];W[ia])"
    assert read(played_on).options.rule == "freestyle"
    assert notes(played_on) == "The file names the rule renju, but the game was read as freestyle."


@pytest.mark.parametrize(
    ("written", "outcome"),
    [
        ("B+R", Outcome(0, "resigned")),
        ("w+time", Outcome(1, "time")),
        ("W+F", Outcome(1, "abandoned")),
        ("B+1", Outcome(0, "imported")),
        ("W+Five", Outcome(1, "imported")),
        ("Draw", Outcome(None, "agreed")),
        ("Void", Outcome(None, "aborted")),
        ("?", None),
    ],
)
def test_sgf_gives_the_result_where_the_board_does_not(written, outcome):
    assert read(f"(;RE[{written}];B[hh];W[hi])").outcome == outcome


def test_the_board_overrules_a_written_result():
    file = WRITERS["sgf"](game(FIVE)).replace(b"RE[B+]", b"RE[W+R]")
    assert b"W+R" in file
    assert read(file).outcome == Outcome(0, "line")
    assert "not what its moves give" in notes(file)


@pytest.mark.parametrize(
    "file",
    [
        "(;GM[1]SZ[15];B[hh](;W[ig](;B[hg])(;B[aa]))(;W[bb]))(;GM[4];B[cc])",
        "(;GM[5]C[a ) ( ; B[aa\\] \\\\];B[hh]C[\n];W[ig]LB[aa:x][bb:y];B[hg];)",
        "(;GaMe[4]SiZe[15:15];Black[hh];White[ig];Black[hg])",
        "(;AB[hh][hg]AW[ig])",
        "(;AB[hh];W[ig];B[hg];W[];B[tt])",
        "(;PB[[club]Ann];B[hh];W[ig];B[hg])",
    ],
    ids=["variations", "comments", "long-names", "set-up", "passes", "unescaped"],
)
def test_sgf_is_read_along_the_first_games_main_line(file):
    assert moves(file) == "h8 i9 h9"


@pytest.mark.parametrize(
    ("written", "day"), [("2024-04-25,26", 25), ("2024年4月5日", 5), ("2024-04-31", None)]
)
def test_an_sgf_date_is_kept_if_it_is_one(written, day):
    assert read(f"(;DT[{written}];B[hh])").finished == (day and datetime(2024, 4, day, tzinfo=UTC))


@pytest.mark.parametrize(
    "typed",
    [
        "h8 i9 h9",
        "h8i9h9",
        "1. H8 I9 2. H9",
        "1.h8,i9;2.h9 1-0",
        "1) h8 2) i9 3) h9!",
        "Moves: h8 i9 h9",
        "1 h8\n2 i9\n3 h9",
        "1. h8 - i9 2. h9",
        "Ｈ８　Ｉ９、Ｈ９",
        "h8-i9-h9",
    ],
)
def test_a_move_list_may_be_typed_in_many_ways(typed):
    assert moves(typed) == "h8 i9 h9"


@pytest.mark.parametrize(("typed", "size"), [("o15", 15), ("h8 p1", 19), ("a20", 20)])
def test_a_move_list_gets_the_smallest_usual_board_that_holds_it(typed, size):
    assert read(typed).options.size == size


def test_a_move_list_with_a_choice_of_colour_is_swap2():
    record = read("h8 i9 h9 black j10")
    assert record.options.opening == "swap2"
    assert [seat for seat, _move in record.moves] == [0, 0, 0, 1, 0]


@pytest.mark.parametrize(("last", "cause"), [("8,8,5", "was taken"), ("0,0,5", "not on the board")])
def test_a_psq_that_ends_in_an_impossible_move_is_kept_up_to_it_with_a_note(last, cause):
    record = read(PSQ.replace("Jiří", f"{last}\nJiří"))
    assert replace(record, cut_short=None) == read(PSQ)
    note = record.cut_short.message % record.cut_short.params
    assert note.startswith("Line 5: ")
    assert cause in note


@pytest.mark.parametrize(
    ("file", "line", "cause"),
    [
        ("\nPiskvorky big\n8,8,0", 2, "no board size"),
        ("Piskvorky 15x20, 11:11, 0\n8,8,0", 1, "15 by 20"),
        ("Piskvorky 999999999x999999999\n8,8,0", 1, "must be square, from 3"),
        ("Piskvorky 15x15, 11:11, 0\n-1", 1, "no moves"),
        (PSQ.replace("9,7,12", "8,8,12"), 3, "move 2 is on h8, which already holds"),
        (PSQ.replace("9,7,12", "9999999999,7,12"), 3, "move 2 is not on the board"),
        (PSQ.replace("9,7,12", "nine"), 3, "“nine” is not a move"),
        (PSQ.replace("9,7,12", "9"), 3, "“9” is not a move"),
        (PSQ.replace("8,7,345", "8,x,345"), 4, "“8,x,345” is not a move"),
        (PSQ + "Parlour rule=renju line=4", 8, "not possible"),
        (PSQ + "Parlour rule=exact result=none:resigned", 8, "not possible"),
        (PSQ + "Parlour rule=exact result=black:line", 8, "not possible"),
        (PSQ + "Parlour rule=exact choice=4:black", 8, "does not fit the opening rule"),
        (SGF.replace("GM[4]", "GM[3]"), 1, "another game"),
        (SGF.replace("SZ[15]", "SZ[x]"), 1, "not a board size"),
        (SGF.replace("SZ[15]", "SZ[21]"), 1, "21 by 21"),
        (SGF.replace("W[ig]", "B[ig]"), 2, "move 2 is out of turn"),
        (SGF.replace("W[ig]", "W[]"), 2, "move 2 is a pass"),
        (SGF.replace("B[hg]", "B[hh]"), 3, "already holds"),
        (SGF.replace("B[hg]", "B[zz]"), 3, "not on the board"),
        (SGF.replace("B[hg]", "B[h]"), 3, "not a point"),
        (SGF.replace("B[hg]", "AE[hh]"), 3, "added or removed"),
        (SGF.replace("B[hg]", "?B[hg]"), 3, "is not SGF"),
        (SGF.replace("g])\n", ""), 3, "stops before"),
        ("\n(;GM[4])", 2, "no moves"),
        ("\nh8\ni9 h8", 3, "already holds"),
        ("h8 z99", 1, "move 2 is not on the board"),
        ("h8 i9 hh", 1, "“hh” is not a move"),
        ("h8 i9\nh100", 2, "“h100” is not a move"),
        ("h8\ni9\n9h", 3, "“9h” is not a move"),
        ("h8 i9\n2. hh jj\n3. kk ll", 2, "“hh” is not a move"),
        ("8h\ni9\nh9", 1, "“8h” is not a move"),
        ("h8\ni9\nii10", 3, "“ii10” is not a move"),
        ("h8\ni9\nil0", 3, "“il0” is not a move"),
        ("h8 19 h9", 1, "“19” is not a move"),
        ("h8 i9 h9 - g8 g7", 1, "“-” is not a move"),
        ("1. h8 i9\n2. h9\n3. g8 g7", 3, "the number 3 is out of step"),
        ("h8 h9 i8 g8 -- i9 k8 j10", 1, "move 5 is a pass"),
        (PSQ.replace("8,7,345", "eight"), 4, "“eight” is not a move"),
        (SGF.replace(";W[ig]", ");W[ig]"), 2, "is not SGF"),
        ("h8 9i", 1, "“9i” is not a move"),
        ("h8\nthen\ni9", 2, "“then” is not a move"),
        ("h8 white i9", 1, "does not fit the opening rule"),
        (f"{FIVE}\ne3", 2, "move 10 comes after the end"),
    ],
)
def test_a_fault_is_refused_with_its_line_and_its_cause(file, line, cause):
    words = fault(file)
    assert words.startswith(f"Line {line}: ")
    assert cause in words

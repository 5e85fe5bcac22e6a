"""Damaged and hostile files get a game or a refusal, and nothing else."""

import re
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lobby.rules import Refusal, replay

from .records import WRITERS, fault, random_game, read
from .samples import SAMPLES

pytestmark = pytest.mark.system

MEGABYTE = 1 << 20
SPLINTERS = [
    *(bytes([byte]) for byte in b'()[];:,\\\n\r\x00\xff -019="a'),
    *(b"B[", b"AB[aa]", b"W[]", b"SZ[3]", b"SZ[0]", b"CA[hex]", b"DT[2024-99-99]", b"9" * 5000, b"\xff\xfe"),
    *(b"\nPiskvorky 4x4\n", b"\nParlour rule=", b" line=", b" choice=6:white", b" black ", "²٣".encode()),
]


def check(file):
    """Import a file, assert that the game or refusal is fit to show, and return whether it was read."""
    try:
        record = read(file)
    except Refusal as refusal:
        code, words = refusal.code, refusal.message % refusal.params
    else:
        position = replay(record.options, record.moves)
        assert position.outcome() in (None, record.outcome)
        assert b"\x00" not in "".join(record.names).encode()
        return True
    assert (code, words[:5]) == ("bad_record", "Line ")
    assert words.isprintable()
    assert len(words) < 200
    return False


def damaged(file, rng):
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(file) + 1), rng.randrange(len(file) + 1)
        middle = rng.choice([b"", rng.choice(SPLINTERS), rng.randbytes(2), file[other : other + 12]])
        file = file[:at] + middle + file[at + rng.choice([0, 0, 1, 1, 5, 10_000]) :]
    return file


@pytest.mark.parametrize("name", [*WRITERS, "list"])
def test_a_damaged_file_gives_a_legal_game_or_a_refusal(name):
    rng = Random(name)
    write = WRITERS.get(name) or (lambda record: " ".join(move for _seat, move in record.moves).encode())
    files = [write(record) for record in (random_game(rng) for _ in range(60)) if len(record.moves) < 40]
    assert {check(damaged(rng.choice(files), rng)) for _ in range(3000)} == {True, False}


TOKEN = re.compile(r"\w+|[^\w\s]")
#: The pattern of what a damaged token can become and still be a move, or a part of one.
CELLS = re.compile("(?:[a-t][0-9]{1,2})+", re.IGNORECASE)
WELL_FORMED = re.compile(r"[a-t]{2}|(?:[0-9a-e]{2})+|[0-9]{1,2}", re.IGNORECASE)


def essence(record):
    return record.options, record.moves, record.outcome and record.outcome.winner


def shape(token):
    return re.sub("[0-9]+", "0", re.sub("[a-z]", "a", token.lower())) if len(token) < 4 else "long"


@pytest.mark.parametrize("name", SAMPLES)
@settings(derandomize=True, database=None, deadline=None, max_examples=250)
@given(
    index=st.integers(0, 300),
    at=st.integers(0, 30),
    cut=st.integers(0, 2),
    typed=st.text("ahilxOB019,.-;[])", max_size=2),
)
@example(index=0, at=0, cut=1, typed="")
def test_one_damaged_token_gives_the_same_game_a_refusal_or_a_note(name, index, at, cut, typed):
    check_damage(SAMPLES[name], index, at, cut, typed)


def check_damage(text, index, at, cut, typed):
    tokens = list(TOKEN.finditer(text))
    token = tokens[index % len(tokens)]
    at %= len(token[0])
    damage = token[0][:at] + typed + token[0][at + cut :]
    damaged_text = text[: token.start()] + damage + text[token.end() :]
    # A token that is still well formed, or gone without a trace, may give another legal game.
    core = damage.strip(",.-;[])")
    if token[0].isalnum() and (not core or (WELL_FORMED.fullmatch(core) and shape(core) == shape(token[0]))):
        return
    if CELLS.fullmatch(core) or (token[0], core.isalpha()) == ("#", True) or {token[0], core} == {"B", "W"}:
        return
    try:
        record = read(damaged_text)
    except Refusal:
        return
    assert record.notes or record.cut_short or essence(record) == essence(read(text)), (token, damage)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_has_no_note_that_could_excuse_damage(name):
    assert read(SAMPLES[name]).notes == ()


@pytest.mark.parametrize(
    "start", [b"", b"(;", b"(;C[", b"Piskvorky 15x15\n", b"Piskvorky 15x15\n8,8\n-1\n", b"h8 "]
)
def test_a_megabyte_of_repeats_neither_recurses_nor_backtracks(start):
    """Recursion would show as a crash, and backtracking as a test that runs for hours."""
    for unit in [
        b"(",
        b"(;B[aa]",
        b"\n",
        b" ",
        b"]",
        b"\\",
        b"1",
        b"1,1\n",
        b"a1",
        b"a",
        b"\r",
        b"(\n",
        b"\xe9",
    ]:
        check(start + unit * (MEGABYTE // len(unit)))


@pytest.mark.parametrize("unit", [b"(;)", b"Piskvorky 9x9\n", b"gomocalc.com/#/h8 ", b'[Black "a"]\nh8\n'])
def test_a_file_of_too_many_games_is_refused(unit):
    assert "more than 5000 games" in fault(unit * 5001)

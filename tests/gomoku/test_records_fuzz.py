"""Damaged and hostile files get a game or a refusal, and nothing else."""

from random import Random

import pytest

from lobby.rules import Refusal, replay

from .records import WRITERS, random_game, read

MEGABYTE = 1 << 20
SPLINTERS = [
    *(bytes([byte]) for byte in b'()[];:,\\\n\r\x00\xff -019="a'),
    *(b"B[", b"AB[aa]", b"W[]", b"SZ[3]", b"SZ[0]", b"CA[hex]", b"DT[2024-99-99]", b"9" * 5000, b"\xff\xfe"),
    *(b"\nPiskvorky 4x4\n", b"\nParlour rule=", b" line=", b" choice=6:white", b" black ", "²٣".encode()),
]


def check(file):
    """Whether it was read. Either way, what comes out must be fit to store and show."""
    try:
        record = read(file)
    except Refusal as refusal:
        code, words = refusal.code, refusal.message % refusal.params
    else:
        if record:
            position = replay(record.options, record.moves)
            assert position.outcome() in (None, record.outcome)
            assert b"\x00" not in "".join(record.names).encode()
        return bool(record)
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


@pytest.mark.parametrize(
    "start", [b"", b"(;", b"(;C[", b"Piskvorky 15x15\n", b"Piskvorky 15x15\n8,8\n-1\n", b"h8 "]
)
def test_a_megabyte_of_repeats_neither_recurses_nor_backtracks(start):
    """Either fault would show as a crash, or as a test that runs for hours."""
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

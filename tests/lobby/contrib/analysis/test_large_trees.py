"""The largest trees and files cost the server little, and larger ones are refused before they cost much."""

import json
import tracemalloc
from collections import Counter

import pytest
from django.test import Client

from gomoku import setups
from gomoku.records import sgf_trees
from gomoku.rules import Options, Position
from lobby.analysis import MOST_MOVE_TEXT, MOST_NODES
from lobby.contrib.analysis import tree
from lobby.contrib.analysis.models import Analysis
from lobby.notation import Cell
from lobby.rules import Refusal
from tests.support.matches import ENDLESS

from .pages import Page

MB = 1024 * 1024
FULL_BOARD = setups.write({Cell.named(it): number % 2 for number, it in enumerate(ENDLESS[:390])}, 0)


@pytest.fixture
def calls(monkeypatch):
    """How often this process has played a move, set up a position, and put a tree in order."""
    counts = Counter()

    def count(owner, name):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: counts.update([name]) or original(*args))

    count(Position, "apply")
    count(setups, "position_of")
    count(tree, "_depth_first")
    return counts


def page_with(nodes):
    page = Page(options='{"size":20}')
    page.fields["tree"] = json.dumps([{"size": 20}, [[-1, "", ""], *nodes], 0])
    return page


def short_lines(count):
    """Return the nodes of variations of five moves each."""
    return [[number if number % 5 else 0, ENDLESS[20 + number % 350], ""] for number in range(count)]


def test_a_long_line_is_added_to_a_large_tree_in_one_pass(calls):
    page = page_with(short_lines(1749))
    calls.clear()
    answer = page.ask(line="\n".join(ENDLESS[:250]))
    assert len(json.loads(answer["fields"]["tree"])[1]) == MOST_NODES
    assert calls["apply"] <= 2 * 250
    assert calls["_depth_first"] <= 2


def test_a_large_tree_is_replayed_in_a_worker(calls):
    page = page_with([*short_lines(1500), *[[0, FULL_BOARD, ""]] * 40])
    assert page.send(do="download").content.count(b"AB[") == 40
    assert page.ask(do="save", name="Large")["refusal"] is None
    assert len(Analysis.objects.get().nodes) == 1541
    opened = Client().get(
        "/analysis/gomoku/", {"options": '{"size":20}', "moves": ",".join(ENDLESS[:300]), "at": 0}
    )
    assert opened.status_code == 200
    assert (calls["apply"], calls["position_of"]) == (0, 0)

    page = page_with([*short_lines(1500), [1500, "z99", ""]])
    assert "not on the board" in page.ask(do="save", name="Wrong")["refusal"]


@pytest.mark.parametrize("command", ["save", "download"])
def test_a_tree_of_too_many_set_up_positions_is_refused_unread(calls, command):
    answer = page_with([[0, FULL_BOARD, ""]] * 1500).ask(do=command, name="Huge")
    assert "too many set-up positions" in answer["refusal"]
    assert not calls["position_of"]
    assert not Analysis.objects.exists()


def test_an_analysis_that_was_saved_past_the_limit_is_still_whole():
    page = page_with([[0, FULL_BOARD, ""]]).do("save", name="Old")
    count = MOST_MOVE_TEXT // len(FULL_BOARD) + 5
    Analysis.objects.update(nodes=[[-1, "", ""], *[[0, FULL_BOARD, ""]] * count])
    page = Page(page.action, page.client).do("forward")
    assert len(page.stones) == 390
    assert page.send(do="download").content.count(b"AB[") == count
    assert page.ask(do="save", name="Renamed", comment="Still here")["refusal"] is None
    assert Analysis.objects.get().nodes[1] == [0, FULL_BOARD, "Still here"]
    assert "too many set-up positions" in page.ask(do="copy", name="Twice")["refusal"]


@pytest.mark.parametrize(
    "body",
    [
        ";AB[aa:tt];AE[aa:tt]" * 20_000,
        ";AB[aa:tt];AE[aa:tt]" * 900,
        ";AB[aa:tt]AE[aa:tt]" * 1900,
        ";" + "AB[aa:tt]AE[aa:tt]" * 10_000,
        ";AB[aa:tt]" + ";PL[W];PL[B]" * 900,
        ";C[A comment]" * 70_000,
        ";" * 1_000_000,
    ],
    ids=["huge", "in turn", "in each node", "in one node", "turns", "comments", "empty nodes"],
)
def test_a_file_that_sets_up_without_end_is_refused_early_and_in_little_memory(calls, body):
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=r"too many stones|longer than any game"):
            sgf_trees.read(f"(;GM[4]SZ[20]{body})", Options())
        assert tracemalloc.get_traced_memory()[1] < 20 * MB
    finally:
        tracemalloc.stop()
    assert calls["position_of"] < 130

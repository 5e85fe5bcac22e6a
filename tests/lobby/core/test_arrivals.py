import time

import pytest

from lobby.core import arrivals, load
from lobby.rules import Refusal


@pytest.fixture
def loop(monkeypatch):
    """Return an event loop's `Arrivals`, and a function that lets seconds pass between its ticks."""
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    dated = arrivals.Arrivals()

    def wait(seconds, *, tick=True):
        now[0] += seconds
        if tick:
            dated.tick()

    yield dated, wait
    load._recent.clear()


def test_what_is_read_just_after_a_stall_is_dated_at_its_start(loop):
    dated, wait = loop
    wait(0.125)
    wait(2, tick=False)
    assert dated.begin("before the tick") == 0.125
    wait(0)
    assert dated.begin("after it") == 0.125
    for _tick in range(arrivals.CATCH_UP_TICKS):
        wait(0.125)
    assert dated.begin("later") == 2.5


def test_the_backlog_is_the_age_of_the_oldest_unanswered_request(loop):
    dated, wait = loop
    dated.begin("first")
    wait(0.25)
    dated.begin("second")
    wait(0.25)
    assert dated.backlog() == 0.5
    dated.end("first")
    assert dated.backlog() == 0.25
    dated.end("second")
    assert dated.backlog() == 0


def test_new_work_is_refused_only_while_most_moves_wait_long(loop):
    _dated, wait = loop
    for seconds in [0.01] * load.SAMPLE + [2] * (load.SAMPLE // 2 - 1):
        load.record_wait(seconds)
    load.require_capacity()
    load.record_wait(2)
    load.record_wait(2)
    with pytest.raises(Refusal) as refused:
        load.require_capacity()
    assert refused.value.code == "unavailable"
    wait(load.WINDOW)
    load.require_capacity()


def test_a_second_stall_keeps_the_first_ones_date_but_not_for_ever(loop):
    dated, wait = loop
    wait(2)
    wait(1)
    assert dated.earliest() == 0
    wait(1)
    wait(1)
    assert dated.earliest() == 4

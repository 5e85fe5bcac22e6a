import os
import time
from contextlib import closing
from functools import partial

import pytest

from lobby.engines import client, process
from lobby.engines.pool import EnginePool
from lobby.engines.process import EngineError
from lobby.rules import Refusal

from . import jobs


@pytest.fixture
def pool(monkeypatch, settings):
    del settings.PARLOUR_ENGINE_NICENESS
    pool = EnginePool(1)
    monkeypatch.setattr(client, "shared_pool", lambda: pool)
    yield pool
    pool.close()


@pytest.mark.parametrize(
    ("fault", "limit"),
    [(partial(os._exit, 1), "CPU_LIMIT"), (jobs.spin, "CPU_LIMIT"), (partial(time.sleep, 600), "HANG_LIMIT")],
    ids=["dies", "spins", "hangs"],
)
def test_a_worker_that_is_lost_is_replaced(pool, fault, limit, monkeypatch):
    first = pool.submit(os.getpid, "ann").result()
    with monkeypatch.context() as patch:
        patch.setattr(process, limit, 0.05)
        with pytest.raises(EngineError, match="lost"):
            pool.submit(fault, "ann").result()
    assert pool.submit(os.getpid, "ann").result() != first


def test_starting_a_worker_and_loading_a_job_do_not_use_up_its_time(pool, monkeypatch):
    monkeypatch.setattr(process, "HANG_LIMIT", 0.9)
    assert pool.submit(jobs.SlowToLoad(), "ann").result() == ""


def test_time_spent_waiting_for_the_cpu_is_not_an_overrun(pool, monkeypatch):
    monkeypatch.setattr(process, "CPU_LIMIT", 0.1)
    assert pool.submit(partial(time.sleep, 0.3), "ann").result() is None


def test_a_job_runs_in_a_process_of_low_priority(pool):
    assert client.run(partial(os.nice, 0), address="192.0.2.1") == min(19, os.nice(0) + 10)
    assert client.run(os.getpid, player_id="ann") != os.getpid()


def test_the_workers_priority_is_a_setting(settings):
    settings.PARLOUR_ENGINE_NICENESS = 3
    with closing(EnginePool(1)) as pool:
        assert pool.submit(partial(os.nice, 0), "ann").result() == min(19, os.nice(0) + 3)


def test_a_caller_gets_the_jobs_own_refusal_and_unavailable_for_a_fault(pool, caplog):
    with pytest.raises(Refusal) as refused:
        client.run(jobs.refuse)
    assert (refused.value.code, refused.value.params) == ("bad_move", {"cell": "h8"})
    with pytest.raises(Refusal, match="unavailable"):
        client.run(partial(divmod, 1, 0))
    assert "ZeroDivisionError" in caplog.text


def test_a_job_can_ask_for_django():
    assert "nim" in client.run(jobs.installed_kinds, needs_django=True)


def test_a_visitor_with_too_many_jobs_waiting_is_refused_and_closing_fails_the_rest(pool):
    waiting = [pool.submit(partial(time.sleep, 600), "ann") for _job in range(client.MOST_WAITING + 1)]
    with pytest.raises(Refusal, match="rate_limited"):
        client.run(str, player_id="ann")
    pool.close()
    assert all(isinstance(job.exception(), EngineError) for job in waiting)

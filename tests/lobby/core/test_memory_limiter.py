import time
from random import Random

import pytest
from limits import parse

from lobby.core import rate_limits
from lobby.core.memory_limiter import EVICTIONS_PER_CALL, MemoryLimiter


@pytest.fixture
def now(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    return now


def test_expired_keys_are_dropped_a_few_at_each_call(now):
    limiter, limit = rate_limits.limiter(rate_limits.IN_MEMORY), parse("5/minute")
    for number in range(100_000):
        limiter.hit(limit, str(number))
    now[0] += 61
    # A call for any limit evicts the expired keys of every limit.
    rate_limits.REPORTS.check("ann")
    assert len(limiter) == 100_000 - EVICTIONS_PER_CALL
    for _call in range(100_000 // EVICTIONS_PER_CALL):
        rate_limits.REPORTS.check("ann")
    assert len(limiter) == 0


def test_only_the_keys_of_the_last_window_are_held(now):
    limiter, limit = MemoryLimiter(), parse("5/minute")
    for number in range(1000):
        now[0] += 1
        limiter.hit(limit, "regular")
        limiter.hit(limit, str(number))
    assert len(limiter) == 61


def test_a_hit_is_allowed_while_the_last_window_holds_fewer_than_the_limit(now):
    limiter, limit, rng = MemoryLimiter(), parse("3/10 seconds"), Random(1)
    allowed = {"ann": [], "bob": []}
    for _hit in range(1000):
        now[0] += rng.randrange(4)
        who = rng.choice(list(allowed))
        has_room = sum(at > now[0] - 10 for at in allowed[who]) < 3
        assert limiter.test(limit, who) == limiter.hit(limit, who) == has_room
        allowed[who] += [now[0]] * has_room

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from lobby import downtime
from tests.support.services import Postgres, Redis


class Clock:
    def __init__(self):
        self.now = datetime(2030, 1, 1, 12, tzinfo=UTC)

    def advance(self, seconds):
        self.now += timedelta(seconds=seconds)


@pytest.fixture
def clock(monkeypatch):
    """The server's time, which stands still until it is moved."""
    fake = Clock()
    monkeypatch.setattr(timezone, "now", lambda: fake.now)
    monkeypatch.setattr(downtime, "_last_own_beat", None)
    return fake


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def redis():
    with Redis() as running:
        yield running


@pytest.fixture
def shared(postgres, redis):
    """The settings of a new site on PostgreSQL and Redis."""
    return {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.new_database()}

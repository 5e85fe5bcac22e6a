import pytest

from lobby import services
from lobby.contrib.puzzles import catalogue, daily
from lobby.models import Player


@pytest.fixture(autouse=True)
def _jobs_run_here(monkeypatch):
    """Run engine jobs in the test's own process. Only the browser tests send them to real workers."""
    monkeypatch.setattr(services, "run_engine", lambda job, **owner: job())


@pytest.fixture
def visitor(client):
    """The test client's player."""
    client.post("/me/", {"name": "Quiet Heron"})
    return Player.objects.get(name="Quiet Heron")


@pytest.fixture
def solve_daily(client):
    def solve(kind="nim"):
        entry = catalogue.for_day(kind, daily.today())
        *played, last = entry.source.solve(entry.puzzle.options, entry.puzzle.moves, entry.puzzle.wins_in)
        return client.post(entry.url, {"move": last}, query_params={"played": played})

    return solve

"""The `greedy` benchmark takes its requests from the crawl, so a change to the crawl must not lose them."""

import pytest
from django.urls import resolve

from benchmarks.server import largest


@pytest.mark.system
def test_the_greedy_benchmark_records_pages_forms_and_calls_of_every_app(db, monkeypatch):
    for name, size in {"STORED_GAMES": 2, "LONGEST_GAME": 30, "ENTRANTS": 4, "PASTED": "h8 i9"}.items():
        monkeypatch.setattr(largest, name, size)
    requests = largest.crawl_largest()["requests"]
    made = {(it["method"], resolve(it["url"].partition("?")[0]).view_name) for it in requests}
    assert {("GET", "lobby:replay"), ("POST", "lobby:import"), ("GET", "lobby:tournaments:list")} <= made
    assert any(it["url"].startswith("/api/") for it in requests)
    assert any(method == "POST" and name.startswith("lobby:analysis:") for method, name in made)

"""The analysis board's page with the compiled engine."""

import re

import pytest

from lobby import services
from tests.lobby.contrib.analysis.pages import Page

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("compiled")]


def test_a_renju_opening_names_the_better_colour_and_ranks_the_fifth_moves(monkeypatch):
    monkeypatch.setattr(services, "run_engine", lambda job, **owner: job())
    page = Page(options='{"rule":"renju","opening":"taraguchi10"}', moves="h8,h9,i9,g7", engine="1")
    assert page.verdict == "Black stands much better. Player 1 should not swap."
    listed = re.findall(r"<li><b>(\w+)</b>", page.html)
    ranks = {int(it) for it in re.findall(r'<g class="rank".*?<text>(\d+)', page.html)}
    assert len(listed) >= 10
    assert ranks == set(range(1, len(listed) + 1))
    assert 'name="offer_argument"' in page.html

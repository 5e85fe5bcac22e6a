"""When the daily challenge changes. The clock starts at noon UTC on 1 January 2030: 21:00 in Tokyo."""

from datetime import date

import pytest

from lobby.contrib.puzzles import catalogue, daily
from lobby.contrib.puzzles.models import DailyResult

HOUR = 3600
FLEET = "/puzzles/daily/battleship/"
FIRST, SECOND, THIRD = (date(2030, 1, day) for day in (1, 2, 3))


def solve(client, day):
    entry = catalogue.for_day("nim", day)
    *played, last = entry.source.solve(entry.puzzle.options, entry.puzzle.moves, entry.puzzle.wins_in)
    return client.post(entry.url, {"move": last}, query_params={"played": played})


def offered(client):
    return client.get("/puzzles/daily/nim/").url


def streaks():
    return dict(DailyResult.objects.values_list("day", "streak"))


def test_a_streak_follows_the_visitors_own_days(client, clock):
    client.cookies[daily.TIME_ZONE_COOKIE] = "Asia/Tokyo"
    for hours, day in [(11, SECOND), (26, THIRD)]:
        clock.advance(hours * HOUR)
        assert offered(client) == catalogue.for_day("nim", day).url
        solve(client, day)
    assert streaks() == {SECOND: 1, THIRD: 2}
    assert "Days in a row: 2" in client.get("/").text


@pytest.mark.parametrize("cookie", ["", "undefined", "Asia", "../zone.tab"])
def test_without_a_known_zone_the_day_is_the_sites(client, settings, cookie):
    settings.TIME_ZONE = "Pacific/Auckland"
    client.cookies[daily.TIME_ZONE_COOKIE] = cookie
    assert offered(client) == catalogue.for_day("nim", SECOND).url


@pytest.mark.parametrize(("hours", "expected"), [(12.5, {FIRST: 1}), (20, {})])
def test_a_puzzle_opened_before_midnight_counts_just_after_it(client, clock, hours, expected):
    clock.advance(hours * HOUR)
    solve(client, FIRST)
    assert streaks() == expected


def test_a_puzzle_that_was_begun_counts_all_the_next_day_and_joins_the_streak(client, clock):
    client.post(catalogue.for_day("nim", FIRST).url, {"hint": ""})
    clock.advance(24 * HOUR)
    solve(client, SECOND)
    solve(client, FIRST)
    assert streaks() == {FIRST: 1, SECOND: 2}


def test_a_hunt_goes_on_past_midnight_but_not_for_another_day(client, clock):
    url = client.post(f"{FLEET}?day={FIRST}", {"move": "a1"}).url
    clock.advance(24 * HOUR)
    assert f"?day={FIRST}" in client.post(url, {"move": "b2"}, follow=True).text
    assert f"?day={SECOND}" in client.get(FLEET).text
    clock.advance(24 * HOUR)
    assert client.post(url, {"move": "c3"}).status_code == 409
    assert DailyResult.objects.get().moves == ["a1", "b2"]

"""Every state of a tournament and of an entry has its words, on every page and in every format."""

import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.db.models import F
from django.test import Client

from lobby.contrib.tournaments import state_wording
from lobby.contrib.tournaments.actions import organising
from lobby.contrib.tournaments.models import EndCause, Tournament
from lobby.contrib.tournaments.states import Phase, Situation
from lobby.models import TopicChange
from tests.support.api import Caller

from .pages import browser_of, page_of, words

FORMATS = ["swiss", "arena", "round_robin", "knockout"]
IN_ROUNDS = ["swiss", "round_robin", "knockout"]
MANUAL = Path(__file__).parents[4] / "docs" / "tournaments.md"


def countdowns(client, path, selector):
    return [
        int(it.get("data-seconds")) for it in page_of(client, path).cssselect(f"{selector} [data-running]")
    ]


def assert_phase(event, player, phase, awaited, seconds=None):
    """Assert that the tournament's page, the projector and another page give the same words and countdown."""
    assert event.state()["phase"] == phase
    browser = browser_of(player)
    for path, selector in [
        ("/leaders/", "#player_notices"),
        (event.url, ".event-stage"),
        (f"{event.url}projector/", ".event-stage"),
    ]:
        assert awaited in words(browser, path, selector), path
        assert countdowns(browser, path, selector) == ([seconds] if seconds else []), path


def assert_situation(event, player, situation, sentence):
    browser = browser_of(player)
    assert sentence in words(browser, "/leaders/", "#player_notices")
    (status,) = page_of(browser, event.url).cssselect("#you-status")
    assert (status.get("data-situation"), sentence in status.text) == (situation, True)


def after_one_round(evening, players=4, **terms):
    """Return the tournament, and a winner and a loser of its first round."""
    event = evening(players, **terms)
    event.do("start")
    winner, loser = event.seated(event.games()[0])
    event.play_round()
    return event, winner, loser


def test_every_state_has_words_and_is_in_the_manual():
    assert (set(state_wording.PHASES), set(state_wording.SITUATIONS)) == (set(Phase), set(Situation))
    listed = set(re.findall(r"`(\w+)`", MANUAL.read_text()))
    assert {*Phase, *Situation, *EndCause.values} <= listed


@pytest.mark.parametrize("format", FORMATS)
def test_before_the_start(evening, clock, format):
    event = evening(0, format=format)
    player = event.enter()
    assert_phase(event, player, "gathering", "The organiser will start it. At least two players")
    assert_situation(event, player, "entered", "You are in.")
    timed = evening(0, format=format, starts=(clock.now + timedelta(hours=1)).isoformat())
    assert_phase(timed, timed.enter(), "scheduled", "It starts by itself.", 3600)


@pytest.mark.parametrize("format", IN_ROUNDS)
def test_while_others_finish_the_round(evening, format):
    event = evening(4, format=format, time_control={"initial": 60, "increment": 0})
    event.do("start")
    game = event.games()[0]
    winner, _loser = event.seated(game)
    assert_situation(event, winner, "playing", "Your game has begun.")
    event.resign(game)
    assert_phase(event, winner, "round", "The round ends with its last game.")
    assert words(Client(), f"{event.url}projector/", ".event-count") == "Games still being played 1"
    Tournament.objects.update(round_started=F("round_started") - timedelta(seconds=123))
    assert_phase(event, winner, "round", "The round ends with its last game.", 300)
    if format == "knockout":
        assert_situation(event, winner, "through", "You are through")
    else:
        assert_situation(event, winner, "waiting", "Waiting for the next round")


@pytest.mark.parametrize("format", IN_ROUNDS)
def test_between_rounds(evening, format):
    event, winner, _loser = after_one_round(evening, format=format)
    assert_phase(event, winner, "pause", "The next round starts by itself.", 10)
    event.do("hold")
    assert_phase(event, winner, "held", "on hold until the organiser starts it")
    event.wait(13 * 86400)
    assert_phase(event, winner, "held", "on hold until the organiser starts it", 86400)
    event.wait(86400)
    assert_end_is_told(event, winner, "The organiser did not start the next round.")
    manual, winner, _loser = after_one_round(evening, format=format, pause=None)
    assert_phase(manual, winner, "awaiting_organiser", "The organiser will start the next")


def assert_end_is_told(event, player, reason):
    """Assert that other pages tell a player of the end until they have seen the tournament's own page."""
    browser = browser_of(player)
    assert reason in words(browser, "/leaders/", "#player_notices")
    assert reason in words(browser, f"{event.url}projector/", ".event-stage")
    assert reason in words(browser, event.url, ".event-stage")
    assert words(browser, "/leaders/", "#player_notices") == ""


@pytest.mark.parametrize("format", ["swiss", "round_robin"])
def test_with_too_few_players_ready(evening, format):
    event, winner, loser = after_one_round(evening, format=format)
    for player in set(event.players.values()) - {winner}:
        event.do("pause", player)
    assert_situation(event, loser, "paused", "You are taking a break.")
    event.wait(20)
    assert_phase(event, winner, "short_of_players", "Fewer than two players are ready.", 290)
    event.wait(290)
    assert_end_is_told(event, winner, "Fewer than two players were ready.")


def test_when_only_a_rematch_is_left(evening):
    swiss, winner, loser = after_one_round(evening)
    for player in set(swiss.players.values()) - {winner, loser}:
        swiss.do("pause", player)
    swiss.wait(10)
    assert_phase(swiss, winner, "short_of_opponents", "would need a rematch", 300)
    swiss.wait(300)
    assert_end_is_told(swiss, winner, "without a rematch")


def test_in_an_arena(evening):
    arena, winner, loser = after_one_round(evening, 2, format="arena", minutes=1)
    assert_phase(arena, winner, "arena", "Only games that end in time count.", 60)
    assert_situation(arena, winner, "seeking", "Finding you an opponent")
    arena.do("pause", loser)
    assert_phase(arena, winner, "arena_short_of_players", "Fewer than two players are ready.", 60)
    arena.do("hold")
    assert_phase(arena, winner, "arena_held", "until the organiser lifts the hold", 60)
    assert_situation(arena, winner, "waiting", "Waiting for your next game")
    assert page_of(browser_of(winner), arena.url).cssselect(".player-notice[hidden]")
    arena.wait(60)
    assert_end_is_told(arena, winner, "The time is up.")


@pytest.mark.parametrize("format", IN_ROUNDS)
def test_after_a_players_last_game(evening, format):
    event, winner, loser = after_one_round(evening, 2, format=format)
    assert_situation(event, winner, "played_all", "You have played all your games.")
    assert_phase(event, winner, "closing", "The final places follow")
    event.wait()
    assert_situation(event, winner, "done", "You won the tournament!")
    assert_situation(event, loser, "done", "You finished in place 2.")
    assert "All rounds have been played." in words(Client(), event.url)


def test_whoever_is_done_or_too_late_in_the_last_round_waits_for_no_other(evening):
    swiss = evening(4, rounds=1)
    swiss.do("start")
    game = swiss.games()[0]
    swiss.resign(game)
    assert_situation(swiss, swiss.seated(game)[0], "played_all", "You have played all your games.")
    assert_situation(swiss, swiss.enter(), "too_late", "The last round began without you.")


@pytest.mark.parametrize("format", IN_ROUNDS)
def test_a_bye_and_a_forfeit(evening, format):
    event = evening(3, format=format)
    event.do("start")
    missing, present = event.seated(*event.games())
    (resting,) = set(event.players.values()) - {missing, present}
    assert_situation(
        event, resting, "bye", "you are through" if format == "knockout" else "You sit this round out."
    )
    event.wait(60)
    assert_situation(event, present, "won_by_forfeit", "you win this round by forfeit")
    if format == "knockout":
        assert "You missed your game." in words(browser_of(missing), "/leaders/", "#player_notices")
        assert_situation(event, missing, "eliminated", "You are out of this knockout.")
    else:
        assert_situation(event, missing, "absent", "You missed a game")
        assert words(Client(), f"{event.url}projector/", "#screen-standings .out .event-tag") == "absent"


@pytest.mark.parametrize("format", FORMATS)
def test_between_two_games_and_after_leaving_or_being_removed(evening, format):
    event, winner, loser = after_one_round(evening, format=format, games=2)
    assert_situation(event, winner, "paired", "Your next game is about to begin")
    event.do("remove", player=winner.id)
    assert_situation(event, winner, "removed", "The organiser has removed you")
    event.do("withdraw", loser)
    assert words(browser_of(loser), event.url, '[data-situation="withdrawn"]') == "You have left."
    assert words(browser_of(loser), "/leaders/", "#player_notices") == ""


@pytest.mark.parametrize("format", FORMATS)
def test_one_that_never_began_is_cancelled_and_ranks_nobody(evening, format):
    event = evening(2, format=format)
    player, other = event.players.values()
    assert event.do("end")["phase"] == "cancelled"
    assert "This tournament was cancelled." in words(browser_of(other), "/leaders/", "#player_notices")
    assert_end_is_told(event, player, "The organiser ended it.")
    assert not page_of(Client(), f"{event.url}projector/").cssselect("#screen-standings, .event-podium")
    assert words(Client(), f"{event.url}table/", "tbody td:first-child").startswith("–")
    assert "Cancelled" in words(browser_of(player), "/tournaments/")


def test_an_end_by_a_moderator_is_told_as_such(evening):
    event, winner, _loser = after_one_round(evening)
    organising.end(event.id)
    assert_end_is_told(event, winner, "A moderator ended it.")
    assert event.state()["rulings"] == []


def test_the_notice_of_an_end_goes_when_it_is_dismissed_or_after_a_week(evening):
    event, winner, loser = after_one_round(evening)
    event.do("end")
    browser = browser_of(winner)
    (button,) = page_of(browser, "/leaders/").cssselect("#player_notices button")
    assert browser.post(button.get("formaction"), {"next": "/leaders/"}).url == "/leaders/"
    assert words(browser, "/leaders/", "#player_notices") == ""
    assert words(browser_of(loser), "/leaders/", "#player_notices") != ""
    event.wait(7 * 86400)
    assert words(browser_of(loser), "/leaders/", "#player_notices") == ""


def published_by(change):
    TopicChange.objects.all().delete()
    change()
    return {topic for it in TopicChange.objects.all() for topic in it.topics}


def test_each_change_of_phase_is_sent_to_a_player_who_took_no_part_in_it(evening):
    event = evening(3, format="round_robin")
    event.do("start")
    (resting,) = set(event.players.values()) - set(playing := event.seated(*event.games()))
    for change in [
        event.play_round,
        lambda: event.do("hold"),
        lambda: event.do("resume"),
        lambda: [event.do("pause", it) for it in playing],
        lambda: event.do("join", playing[0]),
        lambda: event.do("end"),
    ]:
        topics = [f"tournament{name}:{event.id}" for name in ("", "_table", "_stage")]
        assert {f"player:{resting.id}", *topics} <= published_by(change)


def test_the_projector_takes_a_player_to_their_game_but_only_offers_it_to_an_organiser(evening):
    event = evening(1)
    (player,) = event.players.values()
    event.do("join")
    event.do("start")
    projector, game_url = f"{event.url}projector/", event.games()[0].get_absolute_url()
    for caller, stays in [(player, False), (event.organiser, True)]:
        page = page_of(browser_of(caller), projector)
        assert page.cssselect(f'a[href="{game_url}"][data-redirect]')
        assert bool(page.cssselect("[data-stay]")) == stays
        assert browser_of(caller).get(f"{projector}?follow").status_code == (200 if stays else 302)


def test_open_pages_are_told_when_the_code_or_the_private_link_changes(evening):
    def checksum(client, path):
        return page_of(client, path).cssselect("#event-frame i")[0].get("data-checksum")

    event, phone = evening(2, format="round_robin"), Caller()
    event.do("take_over", phone, key=event.state()["key"])
    devices = [browser_of(phone), browser_of(event.organiser)]
    before = [checksum(it, event.url) for it in devices]
    assert f"tournament:{event.id}" in published_by(lambda: event.do("renew_key"))
    assert not set(before) & {checksum(it, event.url) for it in devices}
    assert "You are the organiser" not in words(devices[0], event.url)
    event.do("start")
    assert page_of(Client(), f"{event.url}projector/").cssselect("[data-closed]")
    event.do("end")
    again = Tournament.objects.get(pk=event.do("run_again")["id"])
    assert words(Client(), f"{event.url}projector/", ".event-big-code") == again.code

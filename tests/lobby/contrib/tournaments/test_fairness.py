"""What organisers, downtime and the limits may and may not do to a result."""

from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from lobby.actions.endings import delete_games
from lobby.contrib.tournaments.actions import entering
from lobby.contrib.tournaments.models import Tournament
from lobby.jobs.registry import all_jobs
from lobby.models import Game, RatingChange
from lobby.play import downtime
from tests.support.api import refusal

from .pages import browser_of, page_of, words


def make_two_moves(event, game):
    for player, move in zip(event.seated(game), ["h8", "h9"], strict=True):
        player.do({"id": game.pk}, "move", move=move)


def against_the_organiser(evening, **terms):
    event = evening(1, rated=True, **terms)
    (opponent,) = event.players.values()
    event.players[event.organiser.id] = event.organiser
    event.do("join")
    event.do("start")
    (game,) = event.games()
    make_two_moves(event, game)
    return event, opponent, game


@pytest.mark.parametrize("format", ["swiss", "arena", "round_robin", "knockout"])
@pytest.mark.parametrize(("action", "reason"), [("remove", "organiser removed"), ("end", "organiser ended")])
def test_an_organiser_who_ends_their_own_game_changes_no_rating_and_is_seen(evening, format, action, reason):
    event, opponent, game = against_the_organiser(evening, format=format)
    state = event.do(action, player=opponent.id)
    assert not event.games()
    assert not RatingChange.objects.exists()
    assert [(it["action"], it["playing_organiser"]) for it in state["rulings"]] == [
        (action, event.organiser.id)
    ]
    assert reason in words(browser_of(opponent), game.get_absolute_url(), "#status")
    for path in ["", "projector/", "table/"]:
        shown = words(Client(), event.url + path)
        assert reason in shown
        assert "The organiser also plays, as Teacher." in shown


def test_a_correction_is_marked_everywhere_and_changes_no_rating(evening):
    event, _opponent, game = against_the_organiser(evening)
    event.resign(game)
    pairing = event.wait()["pairings"][0]
    rated = list(RatingChange.objects.values())
    state = event.do("correct", pairing=pairing["id"], results=["0-1"])
    assert list(RatingChange.objects.values()) == rated != []
    assert [it["corrected"] for it in state["standings"]] == [True, True]
    for path in ["", "projector/", "table/"]:
        assert page_of(Client(), event.url + path).cssselect('abbr[title="corrected"]')
    assert "from 1:0 to 0:1." in words(Client(), event.url, "#event-rulings")
    for path in ["", "replay/"]:
        assert "The organiser corrected this result." in words(Client(), game.get_absolute_url() + path)
    assert event.do("correct", pairing=pairing["id"], results=["1-0"])["rulings"] == []


def test_an_outage_draws_no_game_by_its_length(evening, clock):
    event = evening(2, rated=True, time_control={"initial": 60, "increment": 0})
    event.do("start")
    make_two_moves(event, *event.games())
    downtime.beat()
    clock.advance(421)
    next(job for job in all_jobs() if job.name == "lobby.stop_long_games").work()
    assert event.wait()["pairings"][0]["results"] == []


def test_an_arena_gets_back_the_time_of_an_outage(evening, clock):
    arena = evening(2, format="arena", minutes=5)
    arena.do("start")
    downtime.beat()
    assert arena.wait(600)["status"] == "running"
    assert (Tournament.objects.get().ends - clock.now).total_seconds() == 300
    arena.play_round()
    assert [it["points"] for it in arena.state()["standings"]] == [2, 0]


@pytest.mark.parametrize("paused", [0, 3])
def test_an_outage_uses_up_neither_a_pause_nor_the_wait_for_players(evening, clock, paused):
    swiss = evening(4, rounds=2)
    swiss.do("start")
    swiss.play_round()
    for player in list(swiss.players.values())[:paused]:
        swiss.do("pause", player)
    downtime.beat()
    state = swiss.wait(3600)
    assert (state["status"], state["round"]) == ("running", 1)
    assert (Tournament.objects.get().next_round_at - clock.now).total_seconds() == 10


def test_the_wait_for_players_counts_from_when_a_hold_is_lifted(evening):
    swiss = evening(4, rounds=2)
    swiss.do("start")
    swiss.do("hold")
    swiss.play_round()
    for player in list(swiss.players.values())[:3]:
        swiss.do("pause", player)
    swiss.wait(3600)
    swiss.do("resume")
    assert swiss.wait(299)["phase"] == "short_of_players"
    assert swiss.wait(1)["end_cause"] == "few_players"


@pytest.mark.parametrize(
    ("choice", "points", "tag", "marks"),
    [("count", [1, 0], "only game 1 counted", 2), ("discard", [0, 0], "not counted", 4)],
)
def test_ending_between_two_games_asks_the_organiser_and_shows_what_counted(
    evening, choice, points, tag, marks
):
    event = evening(2, games=2)
    event.do("start")
    event.play_round()
    teacher = browser_of(event.organiser)
    assert "Count their finished games" in words(teacher, event.url, "#end-fold")
    assert teacher.post(event.url, {"action": "end"}).status_code == 400
    assert event.state()["status"] == "running"
    teacher.post(event.url, {"action": "end", "half_played": choice})
    assert [it["points"] for it in event.state()["standings"]] == points
    assert tag in words(Client(), event.url, "#event-pairings")
    assert len(page_of(Client(), f"{event.url}table/").cssselect('abbr[title="not counted"]')) == marks


@pytest.mark.parametrize("format", ["swiss", "arena", "round_robin", "knockout"])
def test_when_the_leader_is_removed_the_others_move_up_and_the_name_leaves_the_projector(evening, format):
    event = evening(4, format=format)
    event.do("start")
    event.play_round()
    leader = event.state()["standings"][0]["player"]
    event.do("remove", player=leader["id"])
    assert leader["name"] not in words(Client(), f"{event.url}projector/")
    standings = event.do("end")["standings"]
    assert (standings[0]["rank"], standings[-1]["rank"], standings[-1]["player"]) == (1, 4, leader)
    first = words(Client(), f"{event.url}projector/", '.event-podium [data-rank="1"] strong')
    assert first == standings[0]["player"]["name"]
    assert leader["name"] not in words(Client(), f"{event.url}projector/")


def test_a_tournament_that_an_earlier_release_finished_keeps_a_removed_leaders_place(evening):
    event = evening(2)
    event.do("start")
    event.play_round()
    leader = event.do("end")["standings"][0]["player"]
    Tournament.objects.update(end_cause="")
    Tournament.objects.get().entries.filter(player=leader["id"]).update(state="removed")
    assert event.state()["standings"][0]["player"] == leader


def test_a_break_in_a_round_robin_is_warned_of_and_its_forfeit_is_marked(evening):
    robin = evening(4, format="round_robin", pause=0)
    resting = next(iter(robin.players.values()))
    robin.do("start")
    robin.play_round()
    assert "lost by forfeit" in words(browser_of(resting), robin.url, "#leave-fold")
    robin.do("pause", resting)
    assert "lost by forfeit" in words(browser_of(resting), "/leaders/", "#player_notices")
    assert [resting.id in it["players"] for it in robin.wait()["pairings"] if it["forfeit"]] == [True]
    assert "forfeit" in words(Client(), robin.url, "#event-pairings")
    marks = page_of(Client(), f"{robin.url}table/").cssselect('abbr[title="forfeit"]')
    assert sorted(it.text for it in marks) == ["+", "\N{MINUS SIGN}"]


def test_a_game_that_outlasts_its_arena_says_that_it_does_not_count(evening):
    arena = evening(2, format="arena", minutes=1, no_show=300)
    arena.do("start")
    (game,) = arena.games()
    winner = browser_of(arena.seated(game)[0])
    arena.wait(15)
    (clock,) = page_of(winner, game.get_absolute_url()).cssselect(".event-line [data-running]")
    assert clock.get("data-seconds") == "45"
    arena.wait(45)
    for _before_and_after in range(2):
        line = words(winner, game.get_absolute_url(), ".event-line")
        assert "Time is up. This game does not count." in line
        assert "Under way" not in line
        arena.play_round()
    assert "Your last game does not count" in words(winner, arena.url, "#event-you")


def test_no_page_links_to_a_game_or_a_tournament_that_has_been_purged(evening, clock):
    event = evening(4)
    event.do("start")
    kept, purged = event.games()
    event.play_round()
    event.do("end")
    delete_games([purged.pk])
    links = {it.get("href") for it in page_of(Client(), f"{event.url}table/").cssselect(".cell a")}
    assert links == {f"{kept.get_absolute_url()}replay/"}
    clock.advance(366 * 86400)
    Game.objects.update(finished=clock.now)
    call_command("cleanup", stdout=StringIO())
    assert not Tournament.objects.exists()
    assert not page_of(Client(), kept.get_absolute_url()).cssselect(f'a[href="{event.url}"]')


@pytest.mark.parametrize("way_out", ["withdraw", "time_up"])
def test_a_tournament_counts_towards_the_cap_until_the_players_game_in_it_ends(evening, monkeypatch, way_out):
    monkeypatch.setattr(entering, "MOST_JOINED", 1)
    arena, other = evening(2, format="arena", minutes=1, no_show=300), evening(0)
    player = next(iter(arena.players.values()))
    arena.do("start")
    if way_out == "withdraw":
        for action in ["withdraw", "join", "withdraw"]:
            arena.do(action, player)
    else:
        arena.wait(60)
    assert refusal(other.act("join", player)) == (409, "too_many_games")
    arena.play_round()
    other.do("join", player)


def test_letting_a_player_back_in_keeps_to_their_cap(evening, monkeypatch):
    monkeypatch.setattr(entering, "MOST_JOINED", 1)
    event, other = evening(1), evening(0)
    (player,) = event.players.values()
    event.do("remove", player=player.id)
    other.do("join", player)
    assert refusal(event.act("readmit", player=player.id)) == (409, "too_many_games")

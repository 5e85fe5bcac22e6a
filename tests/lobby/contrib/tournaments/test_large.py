"""A large tournament: what a result sends to its open pages, and what reading a long one costs."""

import json

import pytest
from django.test import Client
from django.utils import timezone

from lobby.contrib.tournaments import history, neighbourhoods, scoring, serializers
from lobby.contrib.tournaments.actions import changes, running
from lobby.contrib.tournaments.models import EndCause, Entry, Pairing, Status, Tournament
from lobby.contrib.tournaments.pairing import round_robin
from lobby.contrib.tournaments.topics import TournamentTopic
from lobby.extensions.topics import PLAYER_TOPIC, digest, sign
from lobby.models import Game, Player, Switches, TopicChange
from tests.support.api import Caller, accepted

from .pages import browser_of, page_of, words

PLAYERS = neighbourhoods.SMALL_FIELD + 2


@pytest.fixture
def large(evening, monkeypatch):
    """Return a function that starts a tournament with a given number of players."""
    monkeypatch.setattr(running.time, "sleep", lambda seconds: None)

    def large(players=PLAYERS, **terms):
        event = evening(0, **terms)
        callers = [Caller(f"Pupil {number}", f"192.0.2.{number % 200}") for number in range(players)]
        event.players = {it.id: it for it in callers}
        Entry.objects.bulk_create(
            Entry(tournament_id=event.id, player_id=it.id, name=it.player["name"]) for it in callers
        )
        event.do("start")
        event.wait()
        return event

    return large


def shown(event):
    topic = TournamentTopic()
    data = topic.load(event.id)
    return [topic.render(data, player) for player in Player.objects.all()]


def bytes_sent(event, before, after):
    """Return the size of the frames that bring the pages up to date."""
    frames = [
        {
            "type": "topic",
            "token": f"{sign(f'tournament:{event.id}')}~{digest(new)}",
            "parts": {name: html for name, html in new.items() if html != old[name]},
        }
        for old, new in zip(before, after, strict=True)
        if old != new
    ]
    return sum(len(json.dumps(it).encode()) for it in frames)


@pytest.mark.system
@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout", "arena"])
def test_a_result_sends_under_100_kb_to_all_the_pages_of_256(large, format):
    event = large(256, format=format, **({} if format == "arena" else {"games": 1}))
    before = shown(event)
    event.resign(event.games()[0])
    assert 0 < bytes_sent(event, before, shown(event)) < 100_000


@pytest.mark.system
def test_a_player_sees_the_leaders_and_their_own_neighbours_as_of_the_last_round(large):
    event = large(games=1, pause=None)
    *others, last = event.games()
    for game in others:
        event.resign(game)
    loser = event.seated(others[-1])[1]
    browser = browser_of(loser)
    assert "updated when the round ends" in words(browser, event.url, "#event-standings")
    assert words(browser, event.url, "#event-playing") == "Games still being played 1"
    assert "1 – 0" in words(browser, event.url, "#event-pairings")
    assert loser.player["name"] in words(browser, event.url, "#event-pairings")
    assert not page_of(browser, event.url).cssselect("#event-standings .points")

    event.resign(last)
    names = [it["player"]["name"] for it in event.state()["standings"]]
    own = names.index(loser.player["name"])
    page = page_of(browser, event.url)
    rows = [it.text for it in page.cssselect("#event-standings tbody bdi")]
    assert rows == names[:10] + names[own - 3 : own + 4]
    assert page.cssselect("#event-standings [aria-current] bdi")[0].text == names[own]
    pages = [page_of(browser, f"{event.url}table/?page={number}") for number in (1, 2)]
    assert [it.text for each in pages for it in each.cssselect("tbody th bdi")] == names


@pytest.mark.system
def test_a_large_arena_counts_a_result_within_half_a_minute(large):
    event = large(format="arena")
    winner = event.seated(game := event.games()[0])[0]
    event.resign(game)
    assert "2 – 0" in words(browser_of(winner), event.url, "#event-pairings")
    event.wait(30)
    assert "Points: 2" in words(browser_of(winner), event.url, "#event-you")


@pytest.fixture
def long_round_robin(evening):
    """Return a round robin of 22 before its last round. The first player of each pairing has won."""
    event, now = evening(22, format="round_robin", games=1, pause=None), timezone.now()
    entrants = sorted(Entry.objects.values_list("pk", flat=True))
    Pairing.objects.bulk_create(
        Pairing(tournament_id=event.id, round=n, first_id=one, second_id=other, results=["1-0"], finished=now)
        for n in range(1, 21)
        for one, other in round_robin.pair(entrants, n)
    )
    Tournament.objects.update(status=Status.RUNNING, starts=now, round=20, last_round=21, round_ended=now)
    return event


@pytest.mark.parametrize("is_paused", [False, True])
def test_starting_a_large_round_refreshes_each_players_notices_once(large, monkeypatch, is_paused):
    monkeypatch.setattr(changes, "SMALL_FIELD", 4)
    monkeypatch.setattr(running, "GAMES_AT_ONCE", 1)
    event = large(7, games=1, pause=None)
    event.play_round()
    event.wait()
    Switches.objects.update_or_create(pk=1, defaults={"pause_games": is_paused})
    TopicChange.objects.all().delete()
    event.do("next_round")
    assert len(event.games()) == (0 if is_paused else 3)
    topics = [topic for it in TopicChange.objects.all() for topic in it.topics]
    told = sorted(it.partition(":")[2] for it in topics if it.startswith(f"{PLAYER_TOPIC}:"))
    assert told == sorted(event.players)


def test_a_long_tournament_is_read_scored_and_encoded_only_once(long_round_robin, monkeypatch):
    event = long_round_robin
    monkeypatch.setattr(history, "PIECE", 20)
    monkeypatch.setattr(serializers, "PIECE", 20)
    first = event.state()
    assert len(first["pairings"]) == 220
    monkeypatch.setattr(Pairing, "from_db", None)
    monkeypatch.setattr(scoring, "score", None)
    monkeypatch.setattr(serializers, "_pairing", None)
    assert event.state() == first
    for page in ("", "table/", "projector/", "results.json", "results.csv"):
        assert Client().get(event.url + page).status_code == 200


def test_a_correction_has_only_the_later_pairings_read_again(long_round_robin):
    event = long_round_robin
    pairings = event.state()["pairings"]
    event.do("correct", pairing=pairings[150]["id"], results=["draw"])
    earlier = history.read(Tournament.objects.get()).pairings
    event.do("correct", pairing=pairings[210]["id"], results=["draw"])
    later = history.read(Tournament.objects.get()).pairings
    assert [old is new for old, new in zip(earlier, later, strict=True)] == [True] * 210 + [False] * 10
    shown = event.state()["pairings"]
    assert [number for number, it in enumerate(shown) if it != pairings[number]] == [150, 210]


def test_what_is_kept_of_a_long_tournament_follows_every_change(long_round_robin):
    event = long_round_robin
    pairing_id, player = event.state()["pairings"][0]["id"], next(iter(event.players.values()))
    steps = [
        lambda: event.do("correct", pairing=pairing_id, results=["draw"]),
        lambda: event.do("correct", pairing=pairing_id, results=["0-1"]),
        lambda: event.do("correct", pairing=pairing_id, results=["1-0"]),
        lambda: (event.do("next_round"), event.wait()),
        lambda: event.resign(event.games()[-1]),
        lambda: event.resign(event.games()[0]),
        lambda: player.client.delete("/api/v1/me"),
        lambda: accepted(event.act("end")),
    ]
    for change in steps:
        before = event.state()
        change()
        from_memory = event.state()
        history._kept.clear()
        assert before != from_memory == event.state()


def test_ranks_are_stored_by_the_scheduler_if_the_process_that_ended_it_stops(long_round_robin, monkeypatch):
    event = long_round_robin
    with monkeypatch.context() as patch:
        patch.setattr(scoring, "score", None)
        with changes.locked(event.id) as tournament:
            changes.finish(tournament, EndCause.STAFF)
    event.wait()
    places = {it["player"]["id"]: (it["rank"], it["points"]) for it in event.state()["standings"]}
    assert {it.player_id: (it.rank, it.points) for it in Entry.objects.all()} == places
    assert Tournament.objects.get().due is None


def test_ranks_that_a_correction_has_outdated_are_not_stored(long_round_robin):
    event = long_round_robin
    event.do("end")
    outdated = Tournament.objects.get()
    event.do("correct", pairing=Pairing.objects.first().pk, results=["draw"])
    Entry.objects.update(rank=None)
    changes.store_ranks(outdated)
    assert not Entry.objects.exclude(rank=None).exists()


def test_a_change_of_chat_leaves_alone_the_games_whose_chat_has_closed(evening, settings):
    event = evening(6, games=1, pause=None)
    event.do("start")
    event.wait()
    old, recent, live = event.games()
    event.resign(old)
    settings.PARLOUR_CHAT_GRACE = 10
    event.wait(11)
    event.resign(recent)
    event.do("set_chat", chat="off")
    modes = dict(Game.objects.values_list("pk", "chat_mode"))
    assert modes == {old.pk: "free", recent.pk: "off", live.pk: "off"}

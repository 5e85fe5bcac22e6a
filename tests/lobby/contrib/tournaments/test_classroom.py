"""What a class sees around its games: waits, messages, an early end, and the next tournament."""

import pytest
from django.test import Client

from lobby.contrib.tournaments import history
from lobby.contrib.tournaments.models import Terms, Tournament
from tests.support.api import MARKUP

from .pages import browser_of, page_of, words
from .test_states import countdowns, published_by


def points(event):
    return [it["points"] for it in event.state()["standings"]]


def test_the_projector_counts_down_each_players_first_move(evening):
    event = evening(2)
    event.do("start")
    (game,), projector = event.games(), f"{event.url}projector/"
    for player, move in zip(event.seated(game), ["h8", "h9"], strict=True):
        event.wait(15)
        assert words(Client(), projector, "#screen-first-moves bdi") == player.player["name"]
        assert countdowns(Client(), projector, "#screen-first-moves") == [45]
        player.do({"id": game.pk}, "move", move=move)
    assert words(Client(), projector, "#screen-first-moves") == ""


@pytest.mark.parametrize("format", ["swiss", "knockout"])
def test_a_bye_counts_only_if_a_game_of_its_round_does(evening, monkeypatch, format):
    monkeypatch.setattr(history, "FEWEST_KEPT", 1)
    monkeypatch.setattr(history, "_kept", type(history._kept)())
    event = evening(3, format=format)
    event.do("start")
    assert points(event) == [1, 0, 0]
    ended = event.do("end")
    assert points(event) == [0, 0, 0]
    assert words(Client(), event.url, ".event-podium") == ""
    for player in event.players.values():
        assert words(browser_of(player), event.url, "#you-status") == "This tournament is over."
        assert "Place 1" not in words(Client(), f"/players/{player.id}/")
    (played,) = [it for it in ended["pairings"] if it["games"]]
    event.do("correct", pairing=played["id"], results=["1-0"])
    assert points(event) == [1, 1, 0]
    assert "Place 1" in words(Client(), f"/players/{played['players'][0]}/")


def test_a_bye_stays_when_one_game_of_its_round_has_counted(evening):
    event = evening(5)
    event.do("start")
    event.resign(event.games()[0])
    event.do("end")
    assert points(event) == [1, 1, 0, 0, 0]


def test_the_bye_does_not_win_alone_if_a_swiss_is_ended_after_one_round(evening):
    event = evening(5)
    event.do("start")
    event.play_round()
    assert [it["rank"] for it in event.do("end")["standings"]] == [1, 1, 1, 4, 4]


def test_those_whom_nothing_separates_share_first_place(evening):
    event = evening(4)
    event.do("start")
    winner = event.seated(event.games()[0])[0]
    event.play_round()
    event.do("end")
    assert words(browser_of(winner), event.url, "#you-status") == "You share first place!"


def test_the_organisers_message_is_sent_to_each_board(evening):
    event = evening(2)
    event.do("start")
    path = event.games()[0].get_absolute_url()
    for text in (MARKUP, ""):
        assert f"tournament_stage:{event.id}" in published_by(lambda it=text: event.do("message", text=it))
        assert words(Client(), path, "#event-game-message") == text


def test_a_player_who_is_removed_from_their_game_is_not_wished_better_luck(evening):
    event = evening(2)
    event.do("start")
    (game,) = event.games()
    staying, removed = event.seated(game)
    event.do("remove", player=removed.id)
    told = f"{staying.player['name']} won The organiser removed {removed.player['name']} from the tournament."
    assert told in words(browser_of(removed), game.get_absolute_url(), "#announcer")


def test_a_knockout_shows_no_number_that_could_be_taken_for_a_place_or_for_points(evening):
    event = evening(3, format="knockout", games=2)
    event.do("start")
    (resting,) = set(event.players.values()) - set(event.seated(*event.games()))
    assert words(Client(), event.url, ".bracket [data-entry] :is(small, b)") == ""
    assert "goes through" in words(Client(), event.url, "#event-pairings")
    assert words(Client(), event.url, "#event-pairings b") == ""
    assert "Points" not in words(browser_of(resting), event.url, ".event")
    event.play_round()
    event.do("end")
    for path in (event.url, f"{event.url}projector/", f"/players/{resting.id}/"):
        assert "Points" not in words(Client(), path)


@pytest.mark.parametrize(
    "terms",
    [
        {"chat": "phrases", "pause": None, "games": 2, "no_show": 90, "listed": True, "rated": True},
        {"kind": "nim", "time_control": {"initial": 180, "increment": 2}},
        {"options": {"size": 9}, "time_control": {"initial": 420, "increment": 1}},
    ],
)
def test_the_next_tournament_can_have_another_format_and_keeps_the_other_terms(evening, terms):
    event = evening(2, **terms)
    event.do("end")
    teacher, pupil = browser_of(event.organiser), browser_of(next(iter(event.players.values())))
    path = page_of(teacher, event.url).get_element_by_id("run-changed").get("href")
    fields = dict(page_of(teacher, path).get_element_by_id("new-event").form_values()) | {
        "format": "round_robin"
    }
    assert pupil.get(path).status_code == pupil.post(path, fields).status_code == 409
    assert teacher.post(path, fields | {"name": "!"}).status_code >= 400
    url = teacher.post(path, fields).url
    old = Tournament.objects.get(pk=event.id)
    changed = {
        it.name for it in Terms._meta.fields if getattr(old, it.name) != getattr(old.successor, it.name)
    }
    assert changed - {"options"} == {"format"}
    assert old.game_kind.options.read(old.options) == old.game_kind.options.read(old.successor.options)
    assert page_of(pupil, event.url).cssselect(f'a[href="{url}"]')
    assert words(Client(), f"{event.url}projector/", ".event-big-code") == old.successor.code
    assert teacher.get(path).url == teacher.post(path, fields).url == url

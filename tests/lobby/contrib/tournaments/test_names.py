"""The names of entries: keeping them apart, keeping them as they are, and changing them."""

from datetime import timedelta

import pytest
from django.test import Client

from lobby import services
from lobby.actions.accounts import erase_player
from lobby.actions.moderation import Moderator
from lobby.contrib.tournaments.models import Entry
from lobby.models import Measure, Player, Seat
from lobby.play import turns
from tests.support.api import refusal

from .pages import browser_of, page_of, words


def names(event):
    return [it["player"]["name"] for it in event.state()["standings"]]


def player_of(caller):
    return Player.objects.get(pk=caller.id)


@pytest.mark.parametrize("again", ["Bob", "bob", "B0b", "B o b.", "B\N{CYRILLIC SMALL LETTER O}b"])
def test_the_page_asks_for_another_name_when_one_like_it_is_taken(evening, again):
    event = evening(0)
    event.enter("Bob")
    refused = Client().post(event.url, {"action": "join", "name": again})
    assert "Choose another." in refused.content.decode()
    assert names(event) == ["Bob"]


def test_the_api_adds_a_number_that_fits(evening):
    event = evening(0)
    for name in ["Bob", "bob", "Bob", "x" * 24, "x" * 24]:
        event.enter(name)
    assert names(event) == ["Bob", "bob 2", "Bob 3", "x" * 24, "x" * 22 + " 2"]


def test_a_player_who_may_not_choose_another_name_gets_a_number_on_the_page_too(evening):
    event, muted = evening(0), evening(0).enter("Bob")
    event.enter("Bob")
    Moderator("mod", "Rude").sanction(player_of(muted), Measure.MUTE, timedelta(days=1))
    browser_of(muted).post(event.url, {"action": "join", "name": "Bob"})
    assert names(event) == ["Bob", "Bob 2"]


def test_an_entry_and_its_games_keep_their_name_when_the_player_takes_another(evening):
    event = evening(1, kind="battleship")
    amira = event.enter("Amira")
    services.rename_player(player_of(amira), "Insult")
    event.do("start")
    for path in [event.url, f"{event.url}projector/", event.games()[0].get_absolute_url()]:
        shown = words(Client(), path)
        assert "Amira" in shown
        assert "Insult" not in shown


def test_the_next_person_on_a_shared_device_starts_as_a_new_player(evening):
    first, second, tablet = evening(0), evening(0), Client()
    tablet.post(first.url, {"action": "join", "name": "Amira"})
    first.enter()
    first.do("start")
    (link,) = [it for it in page_of(tablet, second.url).cssselect("a") if it.text_content() == "Not Amira?"]
    assert tablet.post(link.get("href"), {"name": "Admin"}).status_code == 422
    assert words(tablet, first.url, ".me") == "Amira"
    tablet.post(link.get("href"), {"name": "Ben"})
    assert (names(first), names(second), words(tablet, second.url, ".me")) == (
        ["Amira", "Pupil 1"],
        ["Ben"],
        "Ben",
    )
    states = dict(Entry.objects.values_list("player__name", "state"))
    assert states == {"Amira": "withdrawn", "Pupil 1": "active", "Ben": "active"}


def test_whoever_hands_a_device_over_before_the_start_is_not_paired(evening):
    event, tablet = evening(1), Client()
    tablet.post(event.url, {"action": "join", "name": "Dan"})
    tablet.post(f"{event.url}new-player/", {"name": "Eva"})
    assert names(event) == ["Pupil 1", "Eva"]


def test_a_name_that_the_organiser_replaced_does_not_come_back(evening):
    event = evening(1)
    rude = event.enter("Rude")
    event.do("start")
    event.do("rename", player=rude.id, name="Ann")
    game_url, browser = event.games()[0].get_absolute_url(), browser_of(rude)
    assert [it.opponent_name for it in turns.summaries(next(iter(event.players)))] == ["Ann"]
    event.do("end")
    for path in (game_url, f"{game_url}replay/"):
        assert words(Client(), path, "main strong a") == "Pupil 1"
    event.id = event.do("run_again")["id"]
    url = f"/tournaments/{event.id}/"
    assert "Ann" in words(browser, url, "#event-you")
    assert "Rude" not in words(browser, url, ".event")
    assert not page_of(browser, url).cssselect("#your-name")
    browser.post(url, {"action": "join"})
    assert names(event) == ["Ann"]
    elsewhere = evening(0)
    elsewhere.do("join", rude)
    assert names(elsewhere) == ["Rude"]


def test_the_organiser_renames_a_player_in_the_tournament_and_its_games_only(evening):
    event = evening(1)
    rude = event.enter("Rude")
    event.do("start")
    assert refusal(event.act("rename", rude, player=rude.id, name="Ann")) == (409, "not_allowed")
    for name in ["pupil 1", "Moderator"]:
        assert refusal(event.act("rename", player=rude.id, name=name)) == (422, "bad_name")
    browser_of(event.organiser).post(
        f"{event.url}entrant/?player={rude.id}", {"action": "rename", "name": "Ann"}
    )
    assert (names(event), player_of(rude).name) == (["Pupil 1", "Ann"], "Rude")
    assert "Ann" in words(Client(), event.games()[0].get_absolute_url(), "#players")
    assert "Ann" in words(browser_of(rude), event.url, "#event-you")


def test_removing_a_player_on_the_page_is_confirmed(evening):
    event = evening(1)
    bob, teacher = event.enter("Bob"), browser_of(event.organiser)
    asked = teacher.post(event.url, {"action": "remove", "player": bob.id}).url
    assert "Remove Bob?" in words(teacher, asked)
    assert browser_of(bob).get(asked).status_code == 409
    assert "Bob" in names(event)
    teacher.post(asked, {"action": "remove"})
    assert "Bob" not in names(event)
    teacher.post(asked, {"action": "readmit"})
    assert "Bob" in names(event)


@pytest.mark.parametrize("erase", [erase_player, Moderator("mod", "Rude").reset_name])
def test_erasing_a_player_or_resetting_their_name_reaches_entries_and_games(evening, erase):
    event = evening(1)
    rude = event.enter("Rude")
    event.do("start")
    erase(player_of(rude))
    assert "Rude" not in [*Entry.objects.values_list("name", flat=True), *names(event)]
    assert not Seat.objects.filter(name="Rude").exists()

"""A tournament's pages, as a browser without JavaScript uses them."""

import re
from datetime import UTC, datetime

import pytest
from django.test import Client

from lobby.contrib.tournaments.models import Tournament
from lobby.models import Game, Report
from tests.support.api import MARKUP, WON, queries_of

FORM = {"name": "Class 5B", "format": "swiss", "clock": "3+2", "pause": "30"}


def text(client, path):
    response = client.get(path, follow=True)
    assert response.status_code == 200
    return response.content.decode()


def create(client, **fields):
    rules = re.search(r'value="(gomoku:[^"]+)"', text(client, "/tournaments/new/"))[1]
    return client.post("/tournaments/new/", FORM | {"rules": rules} | fields)


def join(url, name):
    client = Client()
    assert client.post(url, {"action": "join", "name": name}).status_code == 302
    return client


@pytest.fixture
def teacher(db, clock):
    client = Client()
    client.url = create(client).url
    return client


def test_a_visitor_with_no_account_organises_and_pupils_are_taken_to_their_games(teacher):
    tournament = Tournament.objects.get()
    assert f"/t/{tournament.code}" in text(teacher, teacher.url)
    ann, _bob = join(teacher.url, "Ann"), join(teacher.url, "Bob")
    assert "You are in." in text(ann, teacher.url)
    assert tournament.key not in text(ann, teacher.url) + text(teacher, f"{teacher.url}projector/")
    teacher.post(teacher.url, {"action": "start"})
    game_url = Game.objects.get().get_absolute_url()
    assert f'href="{game_url}" data-redirect' in text(ann, "/leaders/")
    assert f"url={teacher.url}?follow" in text(ann, teacher.url)
    assert ann.get(f"{teacher.url}?follow").url == game_url
    assert "Round 1 of 1" in text(ann, game_url)


def test_a_code_is_read_however_it_is_typed(teacher):
    Tournament.objects.update(code="K7M2QX")
    for typed in ["K7M2QX", " k7m 2qx", "K7M-2QX", "Ｋ７Ｍ２ＱＸ"]:
        assert Client().get("/t/", {"code": typed}).url == teacher.url
    assert Client().get("/t/k7m2qx").url == teacher.url
    for typed in ["K7M2Q0", "\0"]:
        assert b"No tournament has that code" in Client().get("/t/", {"code": typed}).content


def test_a_double_click_creates_one_tournament(teacher):
    assert len({create(teacher, csrfmiddlewaretoken="same").url for _click in range(2)}) == 1
    assert Tournament.objects.count() == 2


def test_a_refused_name_enters_nobody(teacher):
    assert Client().post(teacher.url, {"action": "join", "name": "x" * 25}).status_code == 422
    assert not Tournament.objects.get().entries.exists()


@pytest.mark.usefixtures("db", "clock")
def test_a_start_is_read_in_the_organisers_time_zone_and_a_refusal_keeps_the_form():
    create(Client(), starts="2030-01-02T19:00", time_zone="Asia/Tokyo")
    assert Tournament.objects.get().starts == datetime(2030, 1, 2, 10, tzinfo=UTC)
    refused = create(Client(), starts="2020-01-02T19:00")
    assert (refused.status_code, b'value="Class 5B"' in refused.content) == (422, True)


def test_the_private_link_asks_before_it_makes_an_organiser(teacher):
    link, phone = (
        re.search(r'value="http://testserver(\S+/organise/\S+)"', text(teacher, teacher.url))[1],
        Client(),
    )
    text(phone, link)
    assert "You are the organiser" not in text(phone, teacher.url)
    phone.post(link)
    assert "You are the organiser" in text(phone, teacher.url)


def test_someone_who_missed_a_game_comes_back_from_any_page(evening):
    arena = evening(1, format="arena", no_show=5)
    ann = join(arena.url, "Ann")
    arena.do("start")
    (game,) = arena.games()
    if first := arena.seated(game)[0]:
        first.do({"id": game.pk}, "move", move="h8")
    arena.wait(5)
    ann.post(re.search(r'formaction="([^"]+action=join)"', text(ann, "/leaders/"))[1])
    assert not any(it["withdrawn"] for it in arena.state()["standings"])


@pytest.mark.parametrize("format", ["swiss", "arena", "round_robin"])
def test_every_page_shows_results_with_users_text_escaped(evening, format):
    event = evening(2, name=MARKUP, format=format, listed=True)
    winner = event.enter(MARKUP)
    event.do("message", text=MARKUP)
    event.do("start")
    (game,) = event.games()
    for number, move in enumerate(WON.split()):
        event.seated(game)[number % 2].do({"id": game.pk}, "move", move=move)
    paths = ["/", "/tournaments/", *(event.url + it for it in ["", "projector/", "table/", "report/"])]
    pages = [text(Client(), path) for path in paths]
    event.do("end")
    pages += [text(Client(), path) for path in [*paths[1:], f"/players/{winner.id}/"]]
    assert all("&lt;img" in page and MARKUP not in page for page in pages)
    assert 'class="event-podium"' in text(Client(), event.url)
    assert f"/gomoku/{game.pk}/replay/" in text(Client(), f"{event.url}table/")


def test_the_organiser_corrects_a_result_on_a_page_that_others_cannot_open(teacher):
    ann, _bob = join(teacher.url, "Ann"), join(teacher.url, "Bob")
    teacher.post(teacher.url, {"action": "start"})
    ann.post(Game.objects.get().get_absolute_url(), {"action": "resign"})
    link = re.search(r'href="(\S+/pairings/\d+/)"', text(teacher, teacher.url))[1]
    assert "Ann won" in text(teacher, link)
    assert ann.get(link).status_code == ann.post(link, {"game1": "draw"}).status_code == 409
    teacher.post(link, {"game1": "draw"})
    assert ">corrected<" in text(ann, teacher.url)


def test_the_projector_shows_the_same_board_wherever_the_fleets_are(evening):
    boards = []
    for fleet in ["a1-b1", "d4-e4"]:
        event = evening(2, kind="battleship", options={"size": 6, "fleet": [2]})
        event.do("start")
        (game,) = event.games()
        for player in event.seated(game):
            player.do({"id": game.pk}, "move", move=fleet)
        page = text(Client(), f"{event.url}projector/")
        boards.append(re.search(r'class="small-board".*?<figcaption>', page, re.S)[0].replace(game.pk, ""))
    assert len({re.sub("[0-9a-f]{64}", "", board) for board in boards}) == 1


def test_a_report_of_the_message_reaches_moderators_with_a_copy(evening):
    event = evening(0)
    event.do("message", text="Something rude")
    Client().post(f"{event.url}report/", {"about": "message", "reason": "Rude"})
    report = Report.objects.get()
    assert (report.player_id, report.chat[0]["text"]) == (event.organiser.id, "Something rude")


def test_a_player_in_no_tournament_costs_one_query_a_page_and_one_more_on_the_front_page(teacher):
    Tournament.objects.all().delete()
    for path, expected in [("/leaders/", 1), ("/", 2)]:
        queries = queries_of(lambda path=path: teacher.get(path))
        assert sum("tournaments_" in sql for sql in queries) == expected

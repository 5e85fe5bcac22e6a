import json
from datetime import timedelta
from unittest.mock import Mock
from urllib.parse import urlencode

import pytest
from channels.auth import login as channels_login
from channels.auth import logout as channels_logout
from django.apps import apps
from django.core.management import call_command
from django.db import OperationalError
from django.test import Client

from lobby import actions
from lobby.actions import reports
from lobby.actions.erasures import KEEP_EVIDENCE
from lobby.actions.moderation import Moderator
from lobby.models import Game, Measure, Message, Player, Report, Seat, Standing
from lobby.rules import Refusal
from tests.support.api import WON, refusal

PASSWORD = "a-long-password"


def sign_up(client, name="river"):
    return client.post("/account/sign-up/", {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def sign_in(client, password=PASSWORD, path="/account/sign-in/"):
    return client.post(path, {"username": "river", "password": password})


def new_game(client):
    return client.post("/gomoku/", {"opponent": "computer"}).url


def test_a_guest_keeps_their_games_on_signing_up_and_continues_them_elsewhere(client):
    url, elsewhere = new_game(client), Client()
    assert sign_up(client).status_code == 302
    assert elsewhere.get(url).status_code == 403
    sign_in(elsewhere)
    assert elsewhere.post(url, {"action": "move", "move": "h8"}).status_code == 302
    assert Player.objects.get().name == "river"


def test_signing_in_brings_a_guests_games_and_totals_along(client, ann):
    sign_up(client)
    guest = Client()
    playing, game = new_game(guest), ann.create()
    guest.post(f"/gomoku/{game['id']}/", {"action": "join"})
    guest.post(f"/gomoku/{game['id']}/", {"action": "move", "move": "h8"})
    ann.do(game, "move", move="h9")
    ann.do(game, "resign")
    sign_in(guest)
    assert client.get(playing).status_code == 200
    assert Standing.objects.get(player__user__username="river").won == 1
    assert ann.state(game)["players"][0]["name"] == "river"


def test_a_game_between_a_guest_and_their_own_account_keeps_two_players(client):
    sign_up(client)
    url, guest = client.post("/gomoku/", {"opponent": "invite"}).url, Client()
    guest.post(url, {"action": "join"})
    sign_in(guest)
    assert len({seat.player_id for seat in Game.objects.get().seats.all()}) == 2


def test_after_signing_out_the_games_are_closed(client):
    sign_up(client)
    url = new_game(client)
    client.post("/account/sign-out/")
    assert client.get(url).status_code == 403


def test_a_host_sites_user_needs_no_page_of_ours(client, django_user_model, settings):
    settings.PARLOUR_ACCOUNTS = False
    url, user, elsewhere = new_game(client), django_user_model.objects.create_user("host"), Client()
    client.force_login(user)
    elsewhere.force_login(user)
    assert elsewhere.get(url).status_code == 200
    assert Client().get("/account/sign-up/").status_code == 404


@pytest.mark.parametrize("name", ["admin", "M0derator", "a" * 25, "", "RIVER", "a\0b"])
def test_a_bad_username_is_refused_with_the_form(client, name, django_user_model):
    sign_up(Client())
    assert sign_up(client, name).status_code == 422
    assert django_user_model.objects.count() == 1


@pytest.mark.parametrize("path", ["/account/sign-in/", "/admin/login/"])
def test_guessing_passwords_is_limited_but_locks_nobody_out_elsewhere(client, path):
    sign_up(Client())
    answers = [sign_in(client, "wrong", path) for _attempt in range(11)]
    assert [answer.status_code == 429 for answer in answers] == [False] * 10 + [True]
    assert int(answers[-1]["Retry-After"]) > 0
    assert sign_in(Client(REMOTE_ADDR="192.0.2.9")).status_code == 302


@pytest.mark.parametrize("next_url", ["https://example.org/", "//example.org", "/\\example.org"])
def test_signing_in_never_leads_to_another_site(client, next_url):
    sign_up(Client())
    assert sign_in(client, path=f"/account/sign-in/?next={next_url}").url == "/"


def test_a_player_downloads_their_data_and_nobody_elses_secrets(client, ann):
    game = ann.create("battleship", options={"size": 7, "fleet": [3]}, message="Mine")
    ann.do(game, "move", move="e7-g7")
    client.post(f"/battleship/{game['id']}/", {"action": "join"})
    client.post(f"/battleship/{game['id']}/", {"action": "chat", "text": "Hello"})
    download = client.get("/me/data/").getvalue().decode()
    (mine,) = json.loads(download)["games"]
    assert [(said["text"], said["address"]) for said in mine["sent"]] == [("Hello", "127.0.0.1")]
    assert "e7-g7" not in download
    assert "192.0.2.1" not in download


def test_deleting_an_account_needs_its_password_and_leaves_no_user(client, django_user_model):
    sign_up(client)
    new_game(client)
    assert client.post("/me/forget/", {"password": "wrong"}).status_code == 422
    assert Game.objects.exists()
    client.post("/me/forget/", {"password": PASSWORD})
    assert not django_user_model.objects.exists()
    assert not Game.objects.exists()


def test_a_forgotten_player_leaves_their_opponent_the_moves_and_nothing_else(start, ann, bob, clock):
    over, playing = start(WON, rated=True), start("h8 i9")
    ann.do(playing, "chat", text="My name is Ann")
    assert ann.client.delete("/api/v1/me").status_code == 204
    assert refusal(ann.get(f"games/{over['id']}")) == (401, "unauthenticated")
    assert bob.state(playing)["outcome"] == {"winner": 1, "reason": "resigned"}
    assert bob.state(over)["view"]["moves"] == WON.split()
    assert "Ann" not in str(bob.state(over))
    assert bob.state(playing)["chat"] == []
    assert not Standing.objects.filter(player=ann.id).exists()
    bob.do(playing, "chat", text="Goodbye")
    clock.advance(KEEP_EVIDENCE.total_seconds())
    call_command("purge_players")
    assert [message.text for message in Message.objects.all()] == ["Goodbye"]
    assert not Seat.objects.filter(player=ann.id, address__isnull=False).exists()


def test_being_forgotten_erases_old_chat_at_once_but_leaves_the_evidence_for_a_report(start, ann, bob, clock):
    old = start("h8 i9")
    ann.do(old, "chat", text="Old")
    ann.do(old, "resign")
    clock.advance(KEEP_EVIDENCE.total_seconds())
    recent = start("h8 i9")
    ann.do(recent, "chat", text="Rude")
    ann.client.delete("/api/v1/me")
    assert [message.text for message in Message.objects.all()] == ["Rude"]
    bob.do(recent, "report", text="Look")
    report = Report.objects.get()
    assert ([said["text"] for said in report.chat], report.address) == (["Rude"], "192.0.2.1")


def test_a_forgotten_players_offer_seats_them_in_no_rematch(start, ann, bob):
    game = start(WON, rated=True)
    ann.do(game, "offer_rematch")
    ann.client.delete("/api/v1/me")
    assert refusal(bob.act(game, "offer_rematch")) == (409, "not_allowed")


def test_nothing_is_left_of_a_guest_who_signs_in_to_an_account(client):
    sign_up(client)
    guest = Client()
    guest.post("/me/", {"name": "Real Name"})
    guest.post(new_game(guest), {"action": "resign"})
    player = Player.objects.get(name="Real Name")
    sign_in(guest)
    assert "Real Name" not in Client().get(player.get_absolute_url()).text
    assert [standing.player.name for standing in Standing.objects.all()] == ["river"]


@pytest.mark.parametrize(("name", "code"), [("(deleted)", "bad_name"), ("\u200b\u2800\u3164", "bad_request")])
def test_a_name_that_is_invisible_or_stands_for_nobody_is_refused(ann, name, code):
    assert refusal(ann.post("players", {"name": name}))[1] == code


def test_account_pages_say_when_the_database_is_away(client, monkeypatch):
    sign_up(client)
    monkeypatch.setattr("django.contrib.auth.get_user", Mock(side_effect=OperationalError))
    assert client.get("/account/sign-in/").status_code == 503


@pytest.mark.parametrize("then", ["sign_up", "sign_in", "host_sign_in"])
def test_a_guest_on_the_other_device_of_a_deleted_account_keeps_their_games(client, then, django_user_model):
    other = Client()
    sign_up(client, "lake")
    other.post("/account/sign-in/", {"username": "lake", "password": PASSWORD})
    client.post("/me/forget/", {"password": PASSWORD})
    url = new_game(other)
    if then == "sign_up":
        sign_up(other)
    elif then == "sign_in":
        sign_up(Client())
        sign_in(other)
    else:
        other.force_login(django_user_model.objects.create_user("host"))
    assert other.get(url).status_code == 200
    assert Seat.objects.get(player__isnull=False).player.user


def test_erasure_leaves_the_name_and_the_chat_in_no_table(start, ann, bob, clock):
    ann.client.patch("/api/v1/me", {"name": "Zebedee"}, content_type="application/json")
    game = start("h8 i9", rated=True)
    ann.do(game, "chat", text="I live in Quuxton")
    bob.do(game, "chat", text="Rude")
    ann.do(game, "report", text="Look")
    Moderator("staff", "Careful").sanction(Player.objects.get(pk=ann.id), Measure.WARNING, timedelta(hours=1))
    ann.client.delete("/api/v1/me")
    clock.advance(KEEP_EVIDENCE.total_seconds())
    call_command("purge_players")
    stored = str([list(model.objects.values()) for model in apps.get_app_config("lobby").get_models()])
    assert "zebedee" not in stored.lower()
    assert "Quuxton" not in stored
    assert [(line["name"], line["text"]) for line in Report.objects.get().chat] == [
        ("(deleted)", ""),
        ("Bob", "Rude"),
    ]
    assert list(Seat.objects.filter(player=ann.id).values_list("rating", "rating_change")) == [(None, None)]


def test_a_request_on_its_way_puts_nothing_back_after_erasure(start, ann):
    game, stale = start("h8 i9"), Player.objects.get(pk=ann.id)
    ann.client.delete("/api/v1/me")
    actions.rename(stale, "Ann again")
    assert Player.objects.get(pk=ann.id).name == "(deleted)"
    for late in (actions.send_message, reports.report):
        with pytest.raises(Refusal, match="no longer exists"):
            late(game["id"], stale, "Hello")


def test_a_rated_game_that_outlives_its_deleted_player_ends_and_leaves_them_no_rating(start, ann, bob):
    game = start("h8 i9", rated=True)
    Player.objects.filter(pk=ann.id).update(is_deleted=True)
    Standing.objects.filter(player=ann.id).delete()
    assert bob.do(game, "resign")["status"] == "finished"
    assert not Standing.objects.filter(player=ann.id).exists()


def test_a_change_of_password_is_confirmed_and_the_other_device_is_told(client):
    other = Client()
    sign_up(client)
    url = new_game(client)
    sign_in(other)
    new = {"old_password": PASSWORD, "new_password1": "another-long-one", "new_password2": "another-long-one"}
    assert "Your password was changed" in client.post("/account/password/", new, follow=True).text
    assert client.get(url).status_code == 200
    for path in (url, url, "/"):
        page = other.get(path).text
        assert "You were signed out." in page
        assert f'href="/account/sign-in/?{urlencode({"next": path})}"' in page
        assert "two players only" not in page
    sign_in(other, "another-long-one")
    other.post("/account/sign-out/")
    assert "You were signed out." not in other.get("/").text + Client().get(url).text


@pytest.mark.parametrize("has_rating", [True, False])
def test_the_history_of_an_account_adds_up_to_its_rating(client, ann, has_rating):
    def win(player):
        game = ann.create(rated=True)
        player.post(f"/gomoku/{game['id']}/", {"action": "join"})
        player.post(f"/gomoku/{game['id']}/", {"action": "move", "move": "h8"})
        ann.do(game, "move", move="i9")
        ann.do(game, "resign")

    guest = Client()
    sign_up(client)
    if has_rating:
        win(client)
    win(guest)
    sign_in(guest)
    account = Player.objects.get(user__username="river")
    rows = client.get(account.get_absolute_url()).context["rows"]
    assert len(rows) == 1 + has_rating
    assert 1500 + sum(int(row["change"] or 0) for row in rows) == account.standings.get().rating > 1500


def test_a_live_game_against_the_account_is_aborted_and_both_devices_are_told(client):
    sign_up(client)
    url, guest = client.post("/gomoku/", {"opponent": "invite"}).url, Client()
    guest.post(url, {"action": "join"})
    assert "That game was aborted" in guest.get(sign_in(guest).url).text
    assert "nobody can hold both seats" in client.get(url).text
    assert Game.objects.get().reason == "aborted"


@pytest.mark.parametrize(
    "name", ["river", "RIVER", "r1ver", "rіver", "ríver", "r iver.", "ri\u200bver", "ｒiver"]
)
def test_nobody_takes_an_accounts_name_or_its_like(client, ann, name):
    sign_up(client)
    guest, account = Client(), Client()
    sign_up(account, "lake")
    for other in (guest, account):
        assert "An account has that name" in other.post("/me/", {"name": name}).text
    assert refusal(ann.post("players", {"name": name})) == (422, "bad_name")
    assert sign_up(guest, name).status_code == 422
    assert client.post("/me/", {"name": name}).status_code == 302
    assert guest.post("/me/", {"name": "river2"}).status_code == 302


def test_an_account_is_marked_where_a_guest_had_its_name_first(client, django_user_model):
    guest = Client()
    guest.post("/me/", {"name": "river"})
    sign_up(client)
    url = client.post("/gomoku/", {"opponent": "anyone"}).url
    guest.post("/gomoku/", {"opponent": "anyone"})
    assert Client().get("/").text.count('class="account-mark"') == 1
    guest.post(url, {"action": "join"})
    assert guest.get(url).text.count('class="account-mark"') == 1
    guest.force_login(django_user_model.objects.create_user("host"))
    assert Player.objects.get(user__username="host").name != "river"


def test_signing_in_from_a_hosts_consumer_keeps_the_guests_games(client, django_user_model):
    url, user, session = new_game(client), django_user_model.objects.create_user("host"), client.session
    channels_login.func({"session": session}, user)
    session.save()
    client.cookies["sessionid"] = session.session_key
    assert client.get(url).status_code == 200
    assert Player.objects.get().user == user
    channels_logout.func({"session": client.session, "user": user})


def test_a_password_cannot_be_tried_by_another_method_than_post(client):
    assert client.put("/account/sign-in/", f"username=river&password={PASSWORD}").status_code == 405

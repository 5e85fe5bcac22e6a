"""The ways into an account, and what happens to a device that is put out of it."""

from copy import deepcopy
from datetime import timedelta

import pytest
from django.contrib.auth import get_user_model
from django.test import Client

from lobby.actions.moderation import Moderator
from lobby.models import Measure, Player
from lobby.players.names import DELETED_NAME
from tests.support.browsers import path_of

from .test_accounts import PASSWORD, sign_up


def sign_in_as(client, username, path="/account/sign-in/"):
    return client.post(path, {"username": username, "password": PASSWORD})


@pytest.mark.parametrize(("name", "typed"), [("Zelda", "zelda"), ("zelda", "ZELDA"), ("Élo.die", "élo.DIE")])
def test_the_case_of_a_username_does_not_matter(client, name, typed):
    sign_up(Client(), name)
    assert sign_in_as(client, typed).status_code == 302
    assert client.get("/").context["user"].username == name


def test_accounts_that_differ_only_in_case_are_told_apart(client):
    for name in ["Zelda", "zelda"]:
        get_user_model().objects.create_user(name, password=PASSWORD)
    assert sign_in_as(client, "ZELDA").status_code == 422
    sign_in_as(client, "zelda")
    assert client.get("/").context["user"].username == "zelda"


def test_a_private_game_offers_its_signed_out_player_a_way_in(client, ann):
    sign_up(client)
    url, phone = path_of(ann.create()), Client()
    client.post(url, {"action": "join"})
    link = f"/account/sign-in/?next={url.replace('/', '%2F')}"
    assert f'href="{link}"' in phone.get(url).text
    assert sign_in_as(phone, "river", link).url == url
    assert phone.get(link).url == url
    assert phone.get(url).status_code == 200


def test_play_on_a_page_that_outlived_its_sign_in_says_that_it_made_a_guest(client):
    sign_up(client)
    user = get_user_model().objects.get()
    user.set_password("changed elsewhere")
    user.save()
    page = client.post("/nim/", {"opponent": "computer"}, follow=True)
    assert 'You were signed out. You are now playing as a guest. <a href="/account/sign-in/">' in page.text


@pytest.mark.parametrize(
    ("method", "path", "accept"),
    [
        ("get", "/", "text/html"),
        ("get", "/play/nim/", "text/html"),
        ("post", "/play/nim/", "application/json"),
    ],
)
def test_another_tabs_request_that_crosses_a_sign_up_leaves_its_session_alone(client, method, path, accept):
    client.post("/play/nim/")
    other_tab = Client()
    other_tab.cookies = deepcopy(client.cookies)
    sign_up(client)
    late = getattr(other_tab, method)(path, headers={"Accept": accept})
    assert "sessionid" not in late.cookies
    assert Player.objects.count() == 1
    client.cookies.update(late.cookies)
    page = client.get("/")
    assert page.context["user"].is_authenticated
    assert "You were signed out" not in page.text


def test_a_user_whom_staff_delete_is_erased_like_any_other(client, admin_client, ann):
    sign_up(client)
    game = ann.create()
    client.post(path_of(game), {"action": "join"})
    client.post(path_of(game), {"action": "chat", "text": "Hello"})
    path = f"/admin/auth/user/{get_user_model().objects.get(username='river').pk}/delete/"
    assert admin_client.post(path, {"post": "yes"}).status_code == 302
    state = ann.state(game)
    assert (state["status"], state["chat"]) == ("finished", [])
    assert {it["name"] for it in state["players"]} == {"Ann", DELETED_NAME}


def test_a_banned_players_page_opens_no_socket_and_can_tell_when_the_ban_ends(client, clock):
    sign_up(client)
    Moderator("staff", "Rudeness").sanction(Player.objects.get(), Measure.BAN, timedelta(hours=1))
    assert "data-topic-socket" not in client.get("/me/").text
    assert "reload.js" in client.get("/").text
    assert client.head("/")["Parlour-Refusal"] == "banned"
    clock.advance(3600)
    assert "Parlour-Refusal" not in client.head("/")

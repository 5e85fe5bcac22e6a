"""Work on the analysis board is never lost, and the page says truly whether it is saved."""

import re

import pytest
from django.db import OperationalError, connection
from django.test import Client

from lobby.contrib.analysis.models import Analysis

from .pages import Page

pytestmark = pytest.mark.django_db


@pytest.fixture
def page():
    return Page().play("h8 i9").do("save", name="Mine")


def says_saved(page):
    return "<span data-saved>" in page.html


def database_is_down(execute, sql, params, many, context):
    raise OperationalError("the database is down")


@pytest.mark.parametrize("change", [{"name": "Other"}, {"name": ""}, {"comment": "Why"}, {"move": "a1"}])
def test_every_change_is_reported_as_unsaved_until_it_is_saved(page, change):
    assert says_saved(page.do("back"))
    assert not says_saved(page.press(**change))
    assert page.ask(do="comment")["is_unsaved"]
    assert says_saved(page.do("save", name="  Spaced   name "))


def test_a_window_that_another_has_saved_over_no_longer_says_saved(page):
    Page(page.address, page.client).play("a1").do("save")
    assert not says_saved(page.do("back"))


def test_a_save_whose_answer_was_lost_is_no_conflict_for_the_next(page):
    page.play("a1").ask(do="save")
    assert says_saved(page.play("b2").do("save"))
    assert Analysis.objects.get().nodes[-1][1] == "b2"


def test_the_script_saves_twice_in_place():
    page = Page().play("h8")
    first = page.ask(do="save", name="Mine")
    assert first["action"] == first["address"] == Analysis.objects.get().get_absolute_url()
    fields = first["fields"] | {"do": "save", "name": "Renamed"}
    second = page.client.post(first["action"], fields, headers={"Accept": "application/json"}).json()
    assert (second["is_unsaved"], second["title"], second["fields"]["version"]) == (False, "Renamed", "2")


@pytest.mark.parametrize("command", ["save", "copy", "back", "play"])
def test_the_tree_stays_on_the_page_while_the_database_is_down(page, command):
    page.play("a1")
    with connection.execute_wrapper(database_is_down):
        assert "still on this page" in page.ask(do=command)["refusal"]
        page.do(command, comment="Mine too")
    assert (page.response.status_code, page.moves) == (503, "h8 i9 *a1")
    assert re.search("<textarea id=.comment[^>]*>Mine too<", page.html)
    assert says_saved(page.do("save", comment="Mine too"))
    assert Analysis.objects.get().nodes[-1] == [2, "a1", "Mine too"]


def test_saving_leaves_the_engine_on():
    page = Page("/analysis/nim/", options='{"piles":[3,4,5],"max_take":5}', engine="1")
    assert page.do("save", name="Mine").verdict == "Player 1 wins in 5 moves."


def test_a_private_address_says_so_to_its_owner_and_to_others(page):
    assert "Only you can open this page’s address" in page.html
    stranger, unknown = Page(page.address), Page("/analysis/saved/aaaaaaaa/")
    assert stranger.response.status_code == 404
    assert stranger.headline == unknown.headline == "This analysis is private, or it was deleted."
    assert "Only you" not in page.do("share").html


def test_an_ended_session_is_explained_and_its_owner_can_still_save(page):
    own, page.client = page.client, Client()
    assert "or you were signed out" in page.play("a1").html
    assert not says_saved(page)
    page.client = own
    assert says_saved(page.do("save"))
    assert Analysis.objects.get().nodes[-1][1] == "a1"

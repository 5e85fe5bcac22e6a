"""What belongs to an account is kept, unless the operator sets a period.

In these tests Ann has an account.
"""

import pytest

from lobby.contrib.tournaments.models import Tournament
from lobby.jobs import retention
from lobby.models import Game, Player
from tests.support.api import WON, Caller, accepted

DAY = 86400


@pytest.fixture(autouse=True)
def _account(ann, django_user_model, monkeypatch):
    Player.objects.filter(pk=ann.id).update(user=django_user_model.objects.create_user("ann"))
    monkeypatch.setattr("lobby.engines.client.run", lambda job, **owner: job())


def left_after_purging(model):
    retention.purge_finished_games()
    retention.purge_everything_else()
    return set(model.objects.values_list("pk", flat=True))


def imported(caller):
    return accepted(caller.post("records", WON), 201)["id"]


def test_an_accounts_games_and_imports_outlive_a_guests(start, ann, bob, eve, clock):
    own = {start(WON)["id"], imported(ann)}
    guests = bob.do(bob.join(eve.create()), "resign")["id"]
    imported(bob)
    clock.advance(30 * DAY)
    assert left_after_purging(Game) == {*own, guests}
    clock.advance(3000 * DAY)
    assert left_after_purging(Game) == own


def test_the_operators_period_covers_accounts_too(start, ann, clock, settings):
    settings.PARLOUR_KEEP_FINISHED = 90 * DAY
    own = {start(WON)["id"], imported(ann)}
    clock.advance(89 * DAY)
    assert left_after_purging(Game) == own
    clock.advance(DAY)
    assert left_after_purging(Game) == set()


def test_an_accounts_tournaments_stay_too(ann, bob, clock, settings):
    def held(organiser, player):
        terms = {"name": "Evening", "kind": "gomoku", "format": "swiss", "time_control": {"per_move": 60}}
        path = f"tournaments/{accepted(organiser.post('tournaments', terms), 201)['id']}/actions"
        for caller, action in [
            (player, "join"),
            (Caller(), "join"),
            (organiser, "start"),
            (organiser, "end"),
        ]:
            accepted(caller.post(path, {"action": action}))
        return path.split("/")[1]

    own = {held(ann, bob), held(bob, ann)}
    held(bob, Caller())
    clock.advance(3000 * DAY)
    assert left_after_purging(Tournament) == own
    settings.PARLOUR_KEEP_FINISHED = 90 * DAY
    assert left_after_purging(Tournament) == set()


def test_the_privacy_page_says_so(client):
    assert "one of the players has an account, and otherwise for 365 days" in client.get("/privacy/").text

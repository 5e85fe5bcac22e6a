import pytest

from lobby.contrib.tournaments.actions import running
from lobby.models import Game
from tests.support.api import Caller, accepted, sweep

TERMS = {"name": "Club night", "kind": "gomoku", "format": "swiss", "time_control": {"per_move": 600}}


class Evening:
    """A tournament, its organiser and its players, all through the API."""

    def __init__(self, clock, players, **terms):
        self.clock, self.organiser = clock, Caller("Teacher")
        self.id = accepted(self.organiser.post("tournaments", TERMS | terms), 201)["id"]
        self.url, self.players = f"/tournaments/{self.id}/", {}
        for _number in range(players):
            self.enter()

    def enter(self, name=None):
        player = Caller(name or f"Pupil {len(self.players) + 1}")
        self.players[player.id] = player
        self.do("join", player)
        return player

    def act(self, action, caller=None, **fields):
        return (caller or self.organiser).post(f"tournaments/{self.id}/actions", {"action": action, **fields})

    def do(self, action, caller=None, **fields):
        return accepted(self.act(action, caller, **fields))

    def state(self, caller=None):
        return accepted((caller or self.organiser).get(f"tournaments/{self.id}"))

    def wait(self, seconds=0):
        """Advance the clock, run the scheduler's jobs until none is due, and return the tournament's JSON."""
        self.clock.advance(seconds)
        sweep()
        for _pass in range(50):
            if not running.advance_due():
                return self.state()
        raise AssertionError("The tournament never stops being due.")

    def games(self):
        return list(Game.objects.active().filter(event_url=self.url).order_by("created", "pk"))

    def seated(self, game):
        return [self.players.get(seat.player_id) for seat in game.seats.order_by("number")]

    def resign(self, game, seat=1):
        self.seated(game)[seat].do({"id": game.pk}, "resign")

    def play_round(self):
        for game in self.games():
            self.resign(game)

    def standing(self, player):
        return next(it for it in self.state()["standings"] if it["player"]["id"] == player.id)


@pytest.fixture
def evening(db, clock):
    return lambda players=4, **terms: Evening(clock, players, **terms)

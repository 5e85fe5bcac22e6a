"""Long histories, written straight to the tables, and a measure of SQLite's work that needs no clock."""

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from gomoku.models import GomokuOptions
from gomoku.rules import Options
from lobby.models import Game, Message, Seat, Status
from lobby.rules import Ending

#: SQLite reports its progress after this many instructions of its virtual machine.
STEP = 20


def store_games(player_id, opponent_id, count):
    """Store rated games from last week, in each of which the player chatted, and return the oldest first."""
    at = timezone.now() - timedelta(days=7)
    facts = {"kind": "gomoku", "opponent": "invite", "watchable": True, "created": at, "since": at}
    facts |= {"status": Status.FINISHED, "finished": at, "winner": 0, "reason": Ending.RESIGNED}
    games = Game.objects.bulk_create(Game(creator_id=player_id, **facts) for _number in range(count))
    GomokuOptions.objects.bulk_create(GomokuOptions(game=it, **Options().model_dump()) for it in games)
    Seat.objects.bulk_create(
        Seat(game=it, number=number, player_id=pk, at=at, is_finished=True, rating=1600, address="192.0.2.7")
        for it in games
        for number, pk in enumerate([player_id, opponent_id])
    )
    Message.objects.bulk_create(Message(game=it, seat=0, text="My secret", at=at) for it in games)
    return games


def steps_of(work):
    """Return how many instructions SQLite runs for `work`. On another database the test is skipped."""
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite counts its steps.")
    ticks = []
    connection.connection.set_progress_handler(lambda: ticks.append(None), STEP)
    try:
        work()
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(ticks) * STEP

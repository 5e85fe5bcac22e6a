"""Writes copies of one finished game straight to the tables. It runs inside `parlour shell`."""

from datetime import timedelta
from itertools import islice

from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.utils import timezone

from gomoku.models import GomokuOptions
from gomoku.rules import Options
from lobby.models import Game, Message, Move, Player, Seat, Status
from lobby.rules import Ending
from tests.support.matches import ENDLESS

BATCH = 1000
PLAYERS = 20_000


def fill(games: int, moves: int, people: int = PLAYERS) -> list[Player]:
    now, options = timezone.now(), Options(size=20).model_dump()
    seen = {"created": now, "last_request": now - timedelta(days=1), "last_seen": now}
    players = Player.objects.bulk_create(Player(name=f"Guest {n}", **seen) for n in range(people))
    numbers = iter(range(games))
    while batch := list(islice(numbers, BATCH)):
        rows: list[Game | GomokuOptions | Seat | Move | Message] = []
        for number in batch:
            at, pair = (
                now - timedelta(seconds=20 * number + 60),
                [players[(number + n) % people] for n in (0, 1)],
            )
            game = Game(kind="gomoku", creator=pair[0], opponent="anyone", created=at, since=at)
            game.status, game.finished, game.winner, game.reason = Status.FINISHED, at, 0, Ending.RESIGNED
            rows += [
                game,
                GomokuOptions(game=game, **options),
                Message(game=game, seat=0, text="Hello", at=at),
            ]
            rows += [Seat(game=game, number=n, player=pair[n], at=at, is_finished=True) for n in (0, 1)]
            rows += [
                Move(game=game, number=n, seat=n % 2, turn=n // 2, text=ENDLESS[n], at=at)
                for n in range(moves)
            ]
        with transaction.atomic():
            for model in (Game, GomokuOptions, Seat, Move, Message):
                model.objects.bulk_create(row for row in rows if isinstance(row, model))
    return players


def staff_session() -> str:
    client = Client()
    client.force_login(User.objects.create_superuser("staff"))
    return client.cookies["sessionid"].value

"""Fills a database quickly, by copying a few rows many times with `INSERT ... SELECT`."""

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from gomoku.models import GomokuOptions
from lobby.contrib.tournaments.models import Entry, Status, Tournament
from lobby.models import ID_LENGTH, Game, Message, Move, Player, Seat, Standing

from .filling import fill

#: The number of games for each player, each account and each tournament.
GAMES_A_PLAYER, GAMES_AN_ACCOUNT, GAMES_A_TOURNAMENT = 10, 50, 100
MOVES, SECONDS_APART = 4, 20
FIRST_USER = 1_000_000


def multiply(games: int) -> None:
    """Store so many finished games, with their players, accounts, ratings and tournaments."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            # Checking the foreign keys would take most of the time.
            _execute("SET LOCAL session_replication_role = replica")
        _store_one_of_each()
        players, accounts = games // GAMES_A_PLAYER, games // GAMES_AN_ACCOUNT
        user = f"{FIRST_USER} + n"
        _copy(User, accounts, id=user, username="'member' || n")
        names = dict.fromkeys(["name", "name_key"], "'guest' || n")
        _copy(Player, players, id=_id("n"), user_id=f"CASE WHEN n < {accounts} THEN {user} END", **names)
        rated = {"leader_games": f"CASE WHEN n < {accounts} THEN 20 ELSE 0 END", "leader_mu": "20 + n % 10"}
        _copy(Standing, players, player_id=_id("n"), **rated)
        dates = dict.fromkeys(["created", "since", "finished"], _earlier("created"))
        _copy(Game, games, id=_id("n"), creator_id=_id(f"n % {players}"), **dates)
        _copy(Seat, games, game_id=_id("n"), player_id=_id(f"(n + number) % {players}"), at=_earlier("at"))
        for model in (GomokuOptions, Move):
            _copy(model, games, game_id=_id("n"))
        _copy(Message, games, game_id=_id("n"), at=_earlier("at"))
        events = games // GAMES_A_TOURNAMENT
        _copy(Tournament, events, id=_id("n"), code="'0' || n", created=_earlier("created"))
        _copy(Entry, events, tournament_id=_id("n"), player_id=_id("n"))
    if connection.vendor == "postgresql":
        # A live site's autovacuum does this. SQLite gets no statistics, since a live site has none.
        _execute("VACUUM ANALYZE")


def _store_one_of_each() -> None:
    player, other = fill(1, MOVES, people=2)
    now = timezone.now()
    Seat.objects.update(player=player)
    other.delete()
    User.objects.create(username="member")
    Standing.objects.create(player=player, kind="gomoku", won=10, lost=10, rated_games=20, has_place=True)
    terms = {"name": "Cup", "kind": "gomoku", "format": "swiss", "clock_seconds": 60, "listed": True}
    event = Tournament.objects.create(status=Status.FINISHED, round=1, created=now, finished=now, **terms)
    Entry.objects.create(tournament=event, player=player, is_dismissed=True)


def _copy(model: type[Model], count: int, **expressions: str) -> None:
    """Copy each row of a table `count` times. `expressions` are SQL by column, in which `n` counts from 0."""
    quote = connection.ops.quote_name
    fields = [it for it in model._meta.concrete_fields if it is not model._meta.auto_field]
    columns = {str(it.column): quote(str(it.column)) for it in fields} | expressions
    table = quote(model._meta.db_table)
    _execute(
        f"WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count - 1}) "
        f"INSERT INTO {table} ({', '.join(map(quote, columns))}) "
        f"SELECT {', '.join(columns.values())} FROM numbers CROSS JOIN {table}"
    )


def _id(number: str) -> str:
    return f"'x' || ({10 ** (ID_LENGTH - 2)} + {number})"


def _earlier(column: str) -> str:
    if connection.vendor == "postgresql":
        return f"{column} - n * interval '{SECONDS_APART} seconds'"
    return f"datetime({column}, '-' || (n * {SECONDS_APART}) || ' seconds')"


def _execute(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)

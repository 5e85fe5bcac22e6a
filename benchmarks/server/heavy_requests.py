"""Makes the requests that have most to do, and prints the CPU time and the longest transaction of each.

It runs inside Django's shell, with the tests' settings, on SQLite. The engine workers are real.
"""

import gc
import json
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import Any
from unittest.mock import patch

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import override_settings, setup_test_environment
from django.utils import timezone

from gomoku import setups
from lobby.contrib.tournaments.models import Entry, Pairing, Status, Tournament
from lobby.contrib.tournaments.pairing import round_robin
from lobby.jobs.registry import all_jobs
from lobby.models import Player, new_id
from lobby.notation import Cell
from tests.crawl.visitors import Visitor
from tests.support.api import Caller, accepted
from tests.support.histories import store_games
from tests.support.matches import ENDLESS

ENTRANTS, GAMES, TOURNAMENTS = 256, 10_000, 500
REPEATS = 3
#: The clock for the write lock.
lock_clock = time.perf_counter


class Meter:
    def __init__(self) -> None:
        #: By name: the CPU seconds, the longest transaction, the seconds in all and the status of each call.
        self.results: dict[str, list[tuple[float, float, float, int]]] = defaultdict(list)
        self.began = self.longest = 0.0

    def __call__(self, name: str, work: Callable[[], Any], repeats: int = 1) -> Any:
        for _repeat in range(repeats):
            # A full collection would be charged to whichever request it happened to fall in.
            gc.disable()
            with self.timing_transactions():
                cpu, began = time.thread_time(), time.perf_counter()
                result = work()
                cpu, took = time.thread_time() - cpu, time.perf_counter() - began
            gc.enable()
            self.results[name].append((cpu, self.longest, took, getattr(result, "status_code", 0)))
        return result

    @contextmanager
    def timing_transactions(self) -> Iterator[None]:
        self.longest, commit = 0.0, connection.commit

        def timed_commit() -> None:
            commit()
            self.longest = max(self.longest, lock_clock() - self.began)

        with (
            connection.execute_wrapper(self.time_statement),
            patch.object(connection, "commit", timed_commit),
        ):
            yield

    def time_statement(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        began = lock_clock()
        result = execute(sql, *arguments)
        if sql.startswith("BEGIN"):
            self.began = began
        elif not sql.startswith("SELECT"):
            self.longest = max(self.longest, lock_clock() - began)
        return result

    def scheduler(self, name: str, job_prefix: str) -> None:
        """Run some of the scheduler's jobs until they have nothing to do, and note their costliest step."""
        steps = Meter()
        for job in all_jobs():
            while job.name.startswith(job_prefix) and steps(name, job.work) is True:
                pass
        self.results[name].append(tuple(map(max, zip((0, 0, 0, 0), *steps.results[name], strict=True))))


def run(*names: str) -> None:
    setup_test_environment(debug=False)
    logging.disable(logging.WARNING)
    call_command("migrate", verbosity=0)
    meter, groups = Meter(), [analysis, long_history, swiss, long_round_robin]
    with override_settings(PARLOUR_RATE_LIMITS=False):
        for group in groups:
            if not names or group.__name__ in names:
                group(meter)
    print(json.dumps(meter.results))


def analysis(meter: Meter) -> None:
    browser = Client()

    def post(name: str, nodes: list[Any], /, **fields: str) -> None:
        tree = json.dumps([{"size": 20}, [[-1, "", ""], *nodes], 0], separators=(",", ":"))
        form, headers = {"kind": "gomoku", "tree": tree, **fields}, {"Accept": "application/json"}
        send = partial(browser.post, "/analysis/gomoku/", form, headers=headers)
        meter(f"Analysis: {name}", send, REPEATS)

    lines = [[number if number % 5 else 0, ENDLESS[20 + number % 350], ""] for number in range(2000)]
    board = setups.write({Cell.named(it): number % 2 for number, it in enumerate(ENDLESS[:390])}, 0)
    post("add 250 moves to 1,749", lines[:1749], line="\n".join(ENDLESS[:250]))
    for command in ("save", "download"):
        post(f"{command} 2,000 moves", lines, do=command, name="Largest")
        post(f"{command} 1,500 set-up positions", [[0, board, ""]] * 1500, do=command, name="Too large")
    endless = f"(;GM[4]SZ[20]{';AB[aa:tt];AE[aa:tt]' * 20_000})"
    post("open an SGF that fills and clears the board 20,000 times", [], do="read", text=endless)


def long_history(meter: Meter) -> None:
    """Measure a guest with many games. One with two goes first, so that loading the code is not counted."""
    for games, tournaments, measure in [(2, 2, Meter()), (GAMES, TOURNAMENTS, meter)]:
        name = f"{games:,} games and {tournaments} tournaments"
        leaving, merging = (_veteran(games, tournaments) for _guest in range(2))
        browser = _browser(leaving)
        for page in ("/", "/games/yours/", "/tournaments/", "/puzzles/", f"/players/{leaving.api.id}/"):
            measure(f"{name}: {page.replace(leaving.api.id, '<id>')}", partial(browser.get, page), REPEATS)
        measure(f"{name}: list by API", partial(leaving.api.get, "games", mine=1), REPEATS)
        measure(f"{name}: rename", partial(browser.post, "/me/", {"name": f"Vera {games}"}))
        block = partial(browser.post, f"/players/{merging.api.id}/", {"action": "block"})
        measure(f"{name}: block another such player", block)
        measure(f"{name}: delete", partial(leaving.api.client.delete, "/api/v1/me"))
        measure.scheduler(f"{name}: a batch of erasing", "lobby.erase")
        user = User.objects.create_user(f"account{games}", password="password")
        Player.objects.filter(pk=Caller().id).update(user=user)
        form = {"username": user.username, "password": "password"}
        measure(f"{name}: sign in to an account", partial(_browser(merging).post, "/account/sign-in/", form))


def swiss(meter: Meter) -> None:
    for players, measure in [(4, Meter()), (ENTRANTS, meter)]:
        _play_round(measure, f"Swiss of {players}", *_tournament(players, "swiss", rounds_played=0))


def long_round_robin(meter: Meter) -> None:
    """Measure the last round of a round robin."""
    for players, measure in [(4, Meter()), (ENTRANTS, meter)]:
        name = f"Round robin of {players}"
        organiser, event, callers = _tournament(players, "round_robin", rounds_played=players - 2)
        measure(f"{name}: first read by a process", partial(organiser.get, f"tournaments/{event.pk}"))
        _play_round(measure, name, organiser, event, callers)


def _play_round(meter: Meter, name: str, organiser: Any, event: Tournament, callers: dict[str, Any]) -> None:
    path = f"tournaments/{event.pk}"

    def act(action: str, **fields: Any) -> None:
        meter(f"{name}: {action}", partial(organiser.post, f"{path}/actions", {"action": action, **fields}))

    act("next_round" if event.round else "start")
    meter.scheduler(f"{name}: the scheduler starts the other games", "tournaments.")
    playing: Any = event.pairings.filter(finished=None).first()
    resign = partial(callers[playing.first.player_id].act, {"id": playing.game_id}, "resign")
    meter(f"{name}: resign", resign)
    meter(f"{name}: first read after a result", partial(organiser.get, path))
    meter(f"{name}: JSON", partial(organiser.get, path), REPEATS)
    browser = Client()
    for page in ("", "table/", "projector/", "results.csv"):
        meter(f"{name}: /tournaments/<id>/{page}", partial(browser.get, f"/{path}/{page}"), REPEATS)
    act("set_chat", chat="off")
    act("rename", player=playing.first.player_id, name="Renamed")
    act("remove", player=playing.second.player_id)
    act("end")
    act("correct", pairing=playing.pk, results=["draw"])


def _browser(visitor: Any) -> Client:
    browser = Client()
    browser.cookies = visitor.cookies
    return browser


def _veteran(games: int, tournaments: int) -> Any:
    visitor, now = Visitor("veteran").as_guest("Vera"), timezone.now()
    player_id = visitor.api.id
    store_games(player_id, Caller().id, games)
    terms = {"name": "Cup", "kind": "gomoku", "format": "swiss", "clock_seconds": 60, "round": 1}
    terms |= {"status": Status.FINISHED, "organiser_id": player_id, "created": now, "finished": now}
    events = Tournament.objects.bulk_create(Tournament(**terms) for _number in range(tournaments))
    seen = {"rank": 1, "points": 1, "is_dismissed": True}
    Entry.objects.bulk_create(Entry(tournament=it, player_id=player_id, **seen) for it in events)
    return visitor


def _tournament(players: int, format: str, rounds_played: int) -> tuple[Any, Tournament, dict[str, Any]]:
    """Return the organiser, the tournament and its players. The games of its past rounds are not stored."""
    organiser, callers = Caller(), {it.id: it for it in (Caller(f"Pupil {n}") for n in range(players))}
    terms = {"name": "Cup", "kind": "gomoku", "format": format, "games": 1, "pause": None, "no_show": 600}
    made = accepted(organiser.post("tournaments", terms | {"time_control": {"per_move": 600}}), 201)
    event, now, rng = Tournament.objects.filter(pk=made["id"]), timezone.now(), Random(1)
    entries = Entry.objects.bulk_create(Entry(tournament_id=made["id"], player_id=it) for it in callers)
    Pairing.objects.bulk_create(
        Pairing(
            tournament_id=made["id"],
            round=number,
            first_id=first,
            second_id=second,
            game_ids=[new_id()],
            results=[rng.choice(["1-0", "0-1", "draw"])],
            finished=now,
        )
        for number in range(1, rounds_played + 1)
        for first, second in round_robin.pair([it.pk for it in entries], number)
    )
    if rounds_played:
        event.update(status=Status.RUNNING, starts=now, round_ended=now)
        event.update(round=rounds_played, last_round=rounds_played + 1)
    return organiser, event.get(), callers

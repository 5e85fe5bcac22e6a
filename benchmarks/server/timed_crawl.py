"""Fills an empty database with games, runs the brief crawl on it, and prints what each page cost as JSON.

It runs inside Django's shell, with the tests' settings.
"""

import gc
import json
import logging
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

from django.core.management import call_command
from django.db import connection
from django.test.utils import setup_test_environment
from django.utils import timezone

from lobby.games import Kind
from tests.conftest import Clock
from tests.crawl import scenes, world
from tests.crawl.equivalence import Novelty
from tests.crawl.routes import match_of
from tests.crawl.visitors import Browser

from .multiplying import multiply


class Meter:
    """A stand-in for the crawl's test client, which notes the cost of each request."""

    def __init__(self, generic: Callable[..., Any]) -> None:
        self.generic = generic
        # SQLite works in this thread. PostgreSQL's work shows only in the time that passes.
        self.clock = time.thread_time if connection.vendor == "sqlite" else time.perf_counter
        #: By page: the seconds and the bytes of each request, and the seconds and text of its slowest query.
        self.pages: dict[str, list[tuple[float, int, float, str]]] = defaultdict(list)
        self.slowest = 0.0, ""

    def __call__(self, method: str, url: str, *arguments: Any, **options: Any) -> Any:
        send = partial(self.generic, method, url, *arguments, **options)
        response, took = self.timed(send)
        if (match := match_of(url)) and response.status_code < 400:
            names = "&".join(sorted({name for name, _value in parse_qsl(urlsplit(url).query)}))
            page = f"{method} /{match.route}?{names}".rstrip("?")
            if method == "GET" and page not in self.pages:
                # The first request also loads the page's code and templates, which would hide a doubling.
                took = self.timed(send)[1]
            self.pages[page].append((took, len(getattr(response, "content", "")), *self.slowest))
        return response

    def timed(self, send: Callable[[], Any]) -> tuple[Any, float]:
        self.slowest = 0.0, ""
        # A full collection would be charged to whichever request it happened to fall in.
        gc.disable()
        with connection.execute_wrapper(self.time_query):
            began = self.clock()
            response = send()
            took = self.clock() - began
        gc.enable()
        return response, took

    def time_query(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        began = self.clock()
        result = execute(sql, *arguments)
        self.slowest = max(self.slowest, (self.clock() - began, sql))
        return result


def run(games: int, parts: list[str] | None = None) -> None:
    setup_test_environment(debug=False)
    logging.disable(logging.WARNING)
    call_command("migrate", verbosity=0)
    clock, meter = Clock(), Meter(Browser._client.generic)
    start = clock.now
    with (
        patch.object(timezone, "now", lambda: clock.now),
        patch.object(Browser._client, "generic", meter),
        # To find what a repeated form changed, the crawl would read whole tables.
        patch.object(Novelty, "of_repeat", return_value=False),
    ):
        multiply(games)
        gc.freeze()
        for part in parts or scenes.PARTS:
            clock.now = start
            stories = _one_of_each(scenes.PARTS[part].stories())
            with patch.object(scenes.PARTS[part], "stories", return_value=stories):
                crawl = world.crawl(part, clock, is_thorough=False)
            for route in sorted(crawl.own_routes - crawl.reached):
                print(f"The crawl did not reach {route}", file=sys.stderr)
    print(json.dumps(meter.pages))


def _one_of_each(stories: Iterable[Any]) -> list[Any]:
    """Return each story once for each kind, without its other presets and formats."""
    first: dict[object, Any] = {}
    for story in stories:
        kinds = [it.name for it in getattr(story, "args", ()) if isinstance(it, Kind)]
        first.setdefault((getattr(story, "func", story), *kinds), story)
    return list(first.values())

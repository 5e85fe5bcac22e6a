"""The `World` that a story uses to change the site, and the loop that crawls an app's stories."""

import random
from concurrent.futures import Future
from contextlib import contextmanager

import pytest
from django.test import override_settings
from django.test.signals import template_rendered

from lobby import actions
from lobby.core import broadcasts
from lobby.engines import client
from lobby.jobs.registry import all_jobs
from lobby.play import snapshots
from tests.support.api import sweep

from . import scenes
from .crawler import Crawl
from .database import rolled_back
from .pages import MARKUP, ORIGIN
from .visitors import Cast

SETTINGS = {
    "PARLOUR_EMAIL": True,
    "PARLOUR_METRICS_TOKEN": "only for the crawl",
    "PARLOUR_PUBLIC_URL": ORIGIN,
    "PARLOUR_RATE_LIMITS": False,
}


class World:
    def __init__(self, clock):
        self.clock, self.cast, self.rng = clock, Cast(), random.Random(0)

    def wait(self, seconds=0):
        """Let time pass, and do what the scheduler would."""
        self.clock.advance(seconds)
        sweep()
        for job in all_jobs():
            while job.claim() and job.work() is True:
                pass

    def start_game(self, kind, **terms):
        """Start a game in which the first player has seat 0, and return its id."""
        return self.cast.first.api.join(self.cast.second.api.create(kind, **terms))["id"]

    def play(self, game_id, moves=1000):
        """Let the kind's weakest level make `moves` moves for the players, or play to the end."""
        snapshot = snapshots.load(game_id)
        for _move in range(moves):
            if snapshot.is_over:
                break
            seat = snapshot.game.to_act[0]
            level = snapshot.kind.levels[0]
            move = level.choose(snapshot.options, level.shown(snapshot.position, seat), seat, self.rng)
            snapshot = actions.play(game_id, snapshot.seats[seat].player, move)
        return snapshot

    def text(self, words):
        """Return the words as a hostile user would type them."""
        return f"={words}{MARKUP}"


class InlinePool:
    """Runs the engines' jobs in this process, which saves starting workers."""

    def waiting(self, owner):
        return 0

    def submit(self, job, owner, **options):
        future = Future()
        future.set_result(job())
        return future


def crawl(part, clock, **options):
    """Crawl every scene of one of `scenes.PARTS`, and return the `Crawl`. It needs the `db` fixture."""
    found = Crawl(lambda route: scenes.part_of(route) == part, **options)
    with _crawlable_site(), rolled_back():
        world = World(clock)
        for story in scenes.PARTS[part].stories():
            with rolled_back():
                for scene in story(world):
                    found.look_at(scene, world.cast)
    return found


@contextmanager
def _crawlable_site():
    with override_settings(**SETTINGS), pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "shared_pool", InlinePool)
        patch.setattr(broadcasts, "dispatcher", lambda broadcast: None)
        # The test client would keep a copy of every template's context.
        patch.setattr(template_rendered, "send", lambda **arguments: [])
        # Ids and deals are drawn from a seed, so that every run makes the same requests.
        seeded = random.Random(0)
        patch.setattr(random.SystemRandom, "random", lambda self: seeded.random())
        patch.setattr(random.SystemRandom, "getrandbits", lambda self, bits: seeded.getrandbits(bits))
        yield

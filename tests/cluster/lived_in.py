"""A site with something of everything in it, for tests that carry a site from one place to another."""

import os
import subprocess
from pathlib import Path

from tests.support import docs
from tests.support.forms import submit
from tests.support.servers import PARLOUR

PASSWORD = "only for this test"
STAFF = f"""
from django.contrib.auth.models import Group, Permission, User
group = Group.objects.create(name="Stewards")
group.permissions.add(Permission.objects.get(codename="view_game"))
User.objects.create_user("steward", password={PASSWORD!r}, is_staff=True).groups.add(group)
"""
# A script that prints every row. It uses the ORM, so that both databases give the same Python values.
EVERY_ROW = """
from django.apps import apps
import json
for model in apps.get_models(include_auto_created=True):
    for row in model._base_manager.values():
        print(model._meta.label, json.dumps(row, sort_keys=True, default=repr))
"""


class LivedIn:
    def __init__(self, server):
        self.server = server
        self.ann, self.bob = server.player("Ann\\ 天元"), server.player("Bob")
        self.won = self._play("gomoku", ["a1", "a3", "b1", "b3", "c1", "c3", "d1", "d3", "e1"])
        sea = {"options": {"size": 6, "fleet": [2]}, "time_control": {"initial": 3000, "increment": 1}}
        self.afloat = self._play("battleship", ["a1-b1", "c3-c4", "c3", "f6"], **sea)
        self.bob.act(self.afloat, "chat", text="Ouch \\N 👩‍👩‍👧").raise_for_status()
        self.guests_game = submit(server, "/nim/", opponent="computer", level="easy")
        self.shell(STAFF)
        submit(server, "/admin/login/?next=/admin/", username="steward", password=PASSWORD)
        self.seen = self._as_seen()

    def shell(self, code):
        done = self.server.run("shell", "-v", "0", "-c", code)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def every_row(self):
        return sorted(self.shell(EVERY_ROW).splitlines())

    def follow(self, heading, programs=(), **variables):
        """Run the commands under a heading of docs/operations.md."""
        [commands] = docs.blocks("operations.md", "sh", heading)
        return self.sh(commands, programs, **variables)

    def sh(self, commands, programs=(), **variables):
        environment = self.server.environment | {name: str(value) for name, value in variables.items()}
        environment["PATH"] = os.pathsep.join(
            map(str, [Path(PARLOUR).parent, *programs, environment["PATH"]])
        )
        done = subprocess.run(["sh", "-euc", commands], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def wait_for_moves(self):
        """Assert that tokens, sessions, permissions and secrets carried over, and new rows get new ids."""
        assert self._as_seen() == self.seen
        assert self.server.http.get("/admin/lobby/game/").status_code == 200
        assert self.server.http.get("/admin/auth/user/").status_code == 403
        assert submit(self.server, self.guests_game, action="move", move="1") == self.guests_game
        self.ann.act(self.afloat, "chat", text="Back again").raise_for_status()
        self.ann.act(self.afloat, "move", move="c4").raise_for_status()
        end = self.bob.act(self.afloat, "move", move="f5").json()
        assert end["outcome"] == {"winner": 0, "reason": "fleet_sunk"}
        assert end["view"]["fleets"] == ["a1-b1", "c3-c4"]
        self.shell("from django.contrib.auth.models import Group; Group.objects.create(name='New')")

    def _play(self, kind, moves, **terms):
        game = self.ann.join(self.bob.create(kind, **terms))
        for number, move in enumerate(moves):
            (self.ann, self.bob)[number % 2].act(game, "move", move=move).raise_for_status()
        return game

    def _as_seen(self):
        states = [player.state(game) for player in (self.ann, self.bob) for game in (self.won, self.afloat)]
        return [{part: state[part] for part in ("view", "chat", "outcome", "turn")} for state in states]

"""A recorded site, served by today's code two hours after it was stopped."""

import json
import sqlite3
import sys
from contextlib import closing, contextmanager
from datetime import datetime, timedelta

import psycopg

from tests.support.needs import ROOT
from tests.support.servers import Caller, Server, eventually

from .releases import RELEASES, SECRET_KEY

#: These fields follow from who is connected, from the time, or from the engine's present judgement.
VOLATILE = {"present", "version", "remaining", "verdict", "best", "standing"}
DOWNTIME = timedelta(hours=2)


class UpgradedSite:
    def __init__(self, server, facts):
        self.server, self.facts, self.games = server, facts, facts["games"]
        self.players = {name: Caller(server, player) for name, player in facts["players"].items()}
        self.ann, self.bob = self.players["ann"], self.players["bob"]
        # Ask the recorded questions now, before any test plays on.
        self.answers = [self._ask(it["caller"], it["path"]) for it in facts["answers"]]

    def _ask(self, caller, path):
        eventually(lambda: self.players[caller].call("GET", path).status_code != 202, within=120)
        return self.players[caller].call("GET", path).raise_for_status().json()

    def browse(self, session=None):
        self.server.http.cookies.clear()
        if session:
            self.server.http.cookies.set("sessionid", session, domain="127.0.0.1")


@contextmanager
def upgrade(folder, version, database_url):
    """Load a release's dump into an empty PostgreSQL database, or else into SQLite, and serve it."""
    database = "postgresql" if database_url else "sqlite"
    dump = (RELEASES / version / f"{database}.sql").read_text(encoding="utf-8")
    facts = json.loads((RELEASES / version / f"{database}.json").read_text(encoding="utf-8"))
    settings = {"SECRET_KEY": SECRET_KEY, "PYTHONPATH": ROOT}
    if database == "sqlite":
        (folder / "data").mkdir()
        with closing(sqlite3.connect(folder / "data" / "parlour.sqlite3")) as connection:
            connection.executescript(dump)
    else:
        settings["DATABASE_URL"] = database_url
        with psycopg.connect(database_url) as connection:
            connection.execute(dump)
    restart = datetime.fromisoformat(facts["stopped"]) + DOWNTIME
    command = [sys.executable, "-m", "tests.upgrade.backdated", str(restart), "serve", "--port", "{port}"]
    with Server(folder, command=command, **settings) as server:
        yield UpgradedSite(server, facts)
        assert "Traceback" not in server.log


def in_the_shape_of(old, new):
    """Return `new` without volatile fields, and without those that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: in_the_shape_of(old[key], new[key]) for key in old.keys() & new.keys() - VOLATILE}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(in_the_shape_of, old, new))
    return new

"""Backing up a running site and restoring it, with the commands of the manual."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support import docs
from tests.support.matches import Match
from tests.support.servers import Server
from tests.upgrade.releases import RELEASES

from .lived_in import LivedIn


def refusal(server, *arguments, **settings):
    done = server.run(*map(str, arguments), **settings)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr


def test_a_sqlite_backup_made_during_play_is_restored_with_every_key(tmp_path):
    data, backup = tmp_path / "data", tmp_path / "a backup?"
    with Server(tmp_path) as server:
        site, match = LivedIn(server), Match(server.player(), server.player())
        (data / "another_key.pem").write_text("An app's own key")
        match.start()
        match.wait_for_moves()
        acknowledged = match.acknowledged
        site.follow("Backing up", BACKUP=backup)
        match.wait_for_moves()
        match.check()
        assert {file.stat().st_mode & 0o077 for file in [backup, *backup.iterdir()]} == {0}
        site.ann.act(site.afloat, "resign").raise_for_status()
        server.kill()
        assert "has players" in refusal(server, "restore", backup)
        shutil.rmtree(data)
        assert "Games checked: 4" in site.follow("Restoring", BACKUP=backup)
        assert (data / "another_key.pem").read_text() == "An app's own key"
        server.start()
        site.wait_for_moves()
        assert len(match.players[0].state(match.game)["view"]["moves"]) >= acknowledged


def test_composes_backup_of_postgresql_is_restored_into_a_site_that_was_migrated(tmp_path, shared, postgres):
    back_up, restore = re.findall("sh -c '(.*)'", docs.blocks("deploy.md", "sh", "Backups with Compose")[0])
    places = {"TAR": tmp_path / "backup.tar", "TMPDIR": tmp_path}
    with Server(tmp_path, **shared, SECRET_KEY="not in the data folder") as server:
        site = LivedIn(server)
        site.sh(f'({back_up}) > "$TAR"', [postgres.bin], **places)
        server.kill()
        del server.environment["SECRET_KEY"]
        server.environment["DATABASE_URL"] = postgres.new_database()
        assert "Games: 3" in site.sh(f'parlour migrate; ({restore}) < "$TAR"', [postgres.bin], **places)
        server.start()
        site.wait_for_moves()


def test_a_running_site_is_refused_and_the_same_site_is_restored_once_it_has_stopped(tmp_path):
    with Server(tmp_path) as server:
        assert server.run("backup", "copy").returncode == 0
        assert "is running" in refusal(server, "restore", "copy")
        assert "not empty" in refusal(server, "backup", "copy")
        server.stop()
        assert server.run("restore", "copy").returncode == 0


@pytest.fixture(scope="module")
def good_backup(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("source"))
    assert server.run("migrate").returncode == server.run("backup", "copy").returncode == 0
    return server.folder / "copy"


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("parlour.sqlite3", lambda content: content[: len(content) // 2], "malformed"),
        ("parlour.sqlite3", lambda content: b"", "not a Parlour database"),
        ("parlour.sqlite3", None, "There is no parlour.sqlite3"),
        ("secret_key", None, "There is no secret_key"),
        ("version", lambda content: b"10.0.0\n", "Upgrade first"),
    ],
)
def test_a_bad_backup_is_refused_with_its_cause_and_makes_no_database(
    tmp_path, good_backup, file, change, cause
):
    broken = shutil.copytree(good_backup, tmp_path / "broken") / file
    if change:
        broken.write_bytes(change(broken.read_bytes()))
    else:
        broken.unlink()
    assert cause in refusal(Server(tmp_path), "restore", "broken")
    assert not (tmp_path / "data" / "parlour.sqlite3").exists()


def test_serve_backs_sqlite_up_before_it_migrates_and_only_then(tmp_path):
    def migrations(file):
        with closing(sqlite3.connect(file)) as database:
            return database.execute("SELECT count(*) FROM django_migrations").fetchone()[0]

    server, backups = Server(tmp_path, SECRET_KEY="any"), tmp_path / "data" / "backups"
    backups.parent.mkdir()
    with closing(sqlite3.connect(backups.parent / "parlour.sqlite3")) as database:
        database.executescript((RELEASES / "0.1.0" / "sqlite.sql").read_text(encoding="utf-8"))
    before = migrations(tmp_path / "data" / "parlour.sqlite3")
    with server:
        [backup] = backups.iterdir()
        assert str(backup.resolve()) in server.log
        assert (
            migrations(backup / "parlour.sqlite3") == before < migrations(backups.parent / "parlour.sqlite3")
        )
        shutil.rmtree(backups)
        server.stop()
        server.start()
        assert not backups.exists()

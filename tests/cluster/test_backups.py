"""Backing up a running site and restoring it, with the commands of docs/operations.md."""

import shutil

from tests.support import needs
from tests.support.servers import Server

from .lived_in import LivedIn


def test_a_sqlite_backup_is_restored_over_a_site_that_crashed(tmp_path):
    needs.program("sqlite3")
    with Server(tmp_path) as server:
        site = LivedIn(server)
        site.follow("Back up SQLite", BACKUP=tmp_path / "backup")
        site.ann.act(site.afloat, "resign").raise_for_status()
        server.kill()
        (tmp_path / "data" / "secret_key").unlink()

        assert "Games checked: 3" in site.follow("Restore SQLite", BACKUP=tmp_path / "backup")
        server.start()
        site.goes_on()


def test_a_postgresql_backup_is_restored_after_everything_else_is_lost(tmp_path, shared, postgres, redis):
    with Server(tmp_path, **shared) as server:
        site = LivedIn(server)
        site.follow("Back up PostgreSQL", [postgres.bin], BACKUP=tmp_path / "backup")
        server.kill()
        shutil.rmtree(tmp_path / "data")
        server.environment |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.new_database()}

        assert "Games checked: 3" in site.follow(
            "Restore PostgreSQL", [postgres.bin], BACKUP=tmp_path / "backup"
        )
        server.start()
        site.goes_on()

"""Backups, poolers and keys: what a command does when the machine is not as it should be."""

import shutil
import subprocess

import pytest
from django.core.management import CommandError

from config.backups import postgresql
from tests.support import needs
from tests.support.servers import Server, eventually, free_port


@pytest.mark.parametrize("left", [[], ["secret_key", "version"]])
def test_a_backup_that_was_killed_can_be_made_again(tmp_path, left):
    server, draft = Server(tmp_path), tmp_path / "copy" / ".incomplete-x"
    draft.mkdir(parents=True)
    for file in [draft / "parlour.sqlite3", *(draft.parent / name for name in left)]:
        file.write_text("half")
    assert server.run("migrate").returncode == server.run("backup", "copy").returncode == 0
    assert {it.name for it in draft.parent.iterdir()} == {"parlour.sqlite3", "secret_key", "version"}
    assert (draft.parent / "secret_key").read_text() == (tmp_path / "data" / "secret_key").read_text()
    draft.mkdir()
    assert "not empty" in server.run("backup", "copy").stderr


def test_a_backup_uses_only_the_client_of_the_servers_version(tmp_path, monkeypatch):
    for major in (150, 17, 15):
        (tmp_path / str(major)).mkdir()
        program = tmp_path / str(major) / "pg_dump"
        program.write_text(f"#!/bin/sh\necho 'pg_dump (PostgreSQL) {major}.1'\n")
        program.chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}/150:{tmp_path}/17")
    monkeypatch.setattr(postgresql.connection, "get_database_version", lambda: (15, 4))
    monkeypatch.setattr(postgresql, "VERSIONED_FOLDERS", [f"{tmp_path}/{{}}"])
    assert postgresql._find("pg_dump") == f"{tmp_path}/15/pg_dump"
    shutil.rmtree(tmp_path / "15")
    with pytest.raises(CommandError, match="needs pg_dump 15"):
        postgresql._find("pg_dump")


def test_a_pooler_is_named_in_one_line(tmp_path, postgres):
    program, port = needs.program("pgbouncer", also_in=["/usr/sbin"]), free_port()
    (postgres.folder / "users.txt").write_text('"parlour" ""\n')
    (postgres.folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
        f"listen_port = {port}\nunix_socket_dir =\nauth_type = trust\nauth_file = users.txt\n"
        "logfile = pooler.log\n"
    )
    log, url = postgres.folder / "pooler.log", postgres.new_database().replace(str(postgres.port), str(port))
    with subprocess.Popen([program, "pgbouncer.ini"], cwd=postgres.folder, user=postgres.user) as pooler:
        try:
            eventually(lambda: log.exists() and "listening" in log.read_text())
            results = [Server(tmp_path, DATABASE_URL=url).run(it) for it in ("migrate", "cleanup")]
        finally:
            pooler.kill()
    for done in results:
        assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
        assert "PgBouncer" in done.stderr


def test_a_database_out_of_reach_is_one_line(tmp_path):
    done = Server(tmp_path, DATABASE_URL=f"postgres://me:hunter2@127.0.0.1:{free_port()}/site").run("migrate")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert ("Cannot open the database site" in done.stderr, "hunter2" in done.stderr) == (True, False)


def test_a_site_does_not_start_with_a_new_key_that_would_lose_every_guest(tmp_path):
    code = "from django.contrib.sessions.backends.db import SessionStore; SessionStore().create()"
    key = tmp_path / "data" / "secret_key"
    with Server(tmp_path) as server:
        assert server.run("shell", "-c", code).returncode == 0
        server.stop()
        own = key.read_text()
        key.unlink()
        assert "used with another key" in server.run("serve", "--port", "0").stderr
        key.write_text(own)
        server.start()

"""SQLite backups, made with its backup API, which includes the write-ahead log and blocks no writer."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.core.management import CommandError
from django.db import connection

from lobby.models import Player

from .. import data_dir

FILE_NAME = data_dir.SQLITE_FILE


def database_file() -> Path:
    return Path(connection.settings_dict["NAME"]).resolve()


def dump(file: Path) -> None:
    with _open(database_file(), "rw") as site, _open(file, "rw") as copy:
        site.backup(copy)
        # Without a write-ahead log the copy is one file, which can be read from a read-only disk.
        copy.execute("PRAGMA journal_mode=DELETE")


def verify(file: Path) -> None:
    with _open(file, "ro") as copy:
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
        columns = copy.execute(f"PRAGMA table_info({Player._meta.db_table})").fetchall()
    if verdict != "ok":
        raise CommandError(f"{file} is damaged: {verdict}")
    if not columns:
        raise CommandError(f"{file} is not a Parlour database.")


def load(file: Path) -> None:
    connection.close()
    with _open(file, "ro") as copy, _open(database_file(), "rwc") as site:
        copy.backup(site)


@contextmanager
def _open(file: Path, mode: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode={mode}", uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        raise CommandError(f"Cannot use {file}: {error}") from error

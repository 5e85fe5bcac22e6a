"""A backup is a folder that holds a copy of the database, the site's keys and Parlour's version."""

import os
import re
import shutil
import tempfile
import time
from pathlib import Path

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from lobby import __version__
from lobby.models import Heartbeat, Player

from .. import data_dir
from . import postgresql, sqlite

BACKENDS = {"sqlite": sqlite, "postgresql": postgresql}
VERSION_FILE = "version"
#: A backup is made in a hidden folder whose name begins with this.
DRAFT = ".incomplete-"
#: Any file in the data folder of up to this many bytes counts as a key, so apps' own keys are backed up.
LARGEST_KEY = 64 * 1024
#: Seconds in which a running site is certain to renew its heartbeat.
HEARTBEAT_WAIT = 2.5


def back_up(folder: Path) -> None:
    """Write a backup into a new or empty folder.

    The database's copy gets its final name only after it has been verified, so a partial backup cannot be
    restored.
    """
    backend = BACKENDS[connection.vendor]
    if not (os.environ.get("SECRET_KEY") or data_dir.path().is_dir()):
        raise CommandError(f"There is no secret key in {data_dir.path()}. Set the site's PARLOUR_DATA_DIR.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    files = _keys_in(data_dir.path()) | {
        data_dir.SECRET_KEY_FILE: settings.SECRET_KEY.encode(),
        VERSION_FILE: f"{__version__}\n".encode(),
    }
    # A killed backup leaves its draft, and perhaps the keys and the version. Those may be overwritten.
    drafts = {it.name for it in folder.glob(f"{DRAFT}*")}
    if {it.name for it in folder.iterdir()} - drafts - (files.keys() if drafts else set()):
        raise CommandError(f"{folder} is not empty. Name a new folder, so that no backup is overwritten.")
    with _draft_in(folder) as draft:
        copy = Path(draft, backend.FILE_NAME)
        copy.touch(mode=0o600)
        backend.dump(copy)
        backend.verify(copy)
        _write_private(folder, files)
        copy.rename(folder / copy.name)


def back_up_before_migrating() -> Path | None:
    """Back up an existing SQLite site that has migrations to apply, and return the folder."""
    if connection.vendor != "sqlite":
        return None
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if not (plan and Player._meta.db_table in connection.introspection.table_names()):
        return None
    # The folder is named after the first migration to apply, so that a server which keeps failing does not
    # fill the disk with backups.
    folder = sqlite.database_file().parent / "backups" / f"before-{plan[0][0]}"
    try:
        folder.parent.mkdir(mode=0o700, exist_ok=True)
        with _draft_in(folder.parent) as draft:
            back_up(Path(draft, "backup"))
            shutil.rmtree(folder, ignore_errors=True)
            Path(draft, "backup").rename(folder)
    except (CommandError, OSError) as error:
        raise CommandError(
            f"The database was not upgraded, since it could not be backed up to {folder}: {error}\n"
            "To upgrade without a backup, run `parlour migrate`."
        ) from error
    return folder


def restore(folder: Path) -> None:
    """Replace the database and keys of a site that is stopped and unused. The caller then migrates."""
    backend = BACKENDS[connection.vendor]
    _require_restorable(folder, backend.FILE_NAME)
    backend.verify(folder / backend.FILE_NAME)
    _require_unused_site()
    data_dir.create()
    _write_private(data_dir.path(), _keys_in(folder))
    backend.load(folder / backend.FILE_NAME)


def _draft_in(folder: Path) -> "tempfile.TemporaryDirectory[str]":
    """Make a temporary folder inside `folder`, and delete the drafts that killed backups left there."""
    left = list(folder.glob(f"{DRAFT}*"))
    draft = tempfile.TemporaryDirectory(dir=folder, prefix=DRAFT)
    for old in left:
        shutil.rmtree(old)
    return draft


def _require_restorable(folder: Path, file_name: str) -> None:
    if not (folder / file_name).is_file():
        if (folder / sqlite.FILE_NAME).is_file():
            advice = "It is a backup of SQLite: restore it without DATABASE_URL, then use copy_from_sqlite."
        elif (folder / postgresql.FILE_NAME).is_file():
            advice = "It is a backup of PostgreSQL: set DATABASE_URL to a new database."
        else:
            advice = "Name a folder that `parlour backup` made."
        raise CommandError(f"There is no {file_name} in {folder}. {advice}")
    if not ((folder / data_dir.SECRET_KEY_FILE).is_file() or os.environ.get("SECRET_KEY")):
        raise CommandError(
            f"There is no {data_dir.SECRET_KEY_FILE} in {folder}, so every guest would lose their games. "
            "Put the site's key there, or set SECRET_KEY."
        )
    # A backup made by the shell recipe of version 0.1.0 names no version.
    made_by = (folder / VERSION_FILE).read_text().strip() if (folder / VERSION_FILE).is_file() else ""
    if _numbers(made_by) > _numbers(__version__):
        raise CommandError(f"Parlour {made_by} made this backup, and this is {__version__}. Upgrade first.")


def _require_unused_site() -> None:
    try:
        if Player._meta.db_table not in connection.introspection.table_names():
            return
        if Player.objects.exists() or get_user_model()._default_manager.exists():
            raise CommandError(
                "This site has players or staff, whom a restore would erase. Stop it, then restore "
                "into a new PARLOUR_DATA_DIR or, on PostgreSQL, a new database."
            )
        if _is_running():
            raise CommandError("This site is running. Stop it, then try again.")
    except DatabaseError as error:
        raise CommandError(
            f"The database to restore into cannot be read: {error}. If it is damaged, restore into a new one."
        ) from error


def _is_running() -> bool:
    """Return whether the site is running, by waiting to see whether its heartbeat changes.

    A recent heartbeat is not enough, since the site may have just stopped.
    """
    beats = Heartbeat.objects.values_list("beat", flat=True)
    before = beats.first()
    if before is not None:
        time.sleep(HEARTBEAT_WAIT)
    return beats.first() != before


def _keys_in(folder: Path) -> dict[str, bytes]:
    not_keys = (".", sqlite.FILE_NAME, postgresql.FILE_NAME)
    return {
        file.name: file.read_bytes()
        for file in folder.glob("*")
        if file.is_file()
        and file.stat().st_size <= LARGEST_KEY
        and not (file.name.startswith(not_keys) or file.name.endswith(("-wal", "-shm")))
        and file.name != VERSION_FILE
    }


def _write_private(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).touch(mode=0o600)
        with (folder / name).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]

"""PostgreSQL backups, made with pg_dump, which reads one consistent snapshot and blocks no writer."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from lobby.models import Player

FILE_NAME = "parlour.dump"
#: Where Debian, Red Hat and Homebrew keep the programs of each major version.
VERSIONED_FOLDERS = [
    "/usr/lib/postgresql/{}/bin",
    "/usr/pgsql-{}/bin",
    "/opt/homebrew/opt/postgresql@{}/bin",
]


def dump(file: Path) -> None:
    _run_connected("pg_dump", "--format=custom", f"--file={file}")


def verify(file: Path) -> None:
    # Unpack the whole dump, so that a truncated file fails.
    _run("pg_restore", f"--file={os.devnull}", str(file))
    if Player._meta.db_table not in _run("pg_restore", "--list", str(file)).split():
        raise CommandError(f"{file} is not a Parlour database.")


def load(file: Path) -> None:
    """Load a dump, first dropping the tables that `migrate` made, since the dump's schema may be older."""
    ours = {*connection.introspection.django_table_names(), MigrationRecorder.Migration._meta.db_table}
    with connection.schema_editor() as editor:
        for table in ours.intersection(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    _run_connected("pg_restore", "--single-transaction", "--no-owner", "--no-privileges", str(file))


def _run_connected(program: str, *arguments: str) -> None:
    """Run a client program on the site's database. As with `dbshell`, the password is not an argument."""
    (_psql, *server, name), variables = connection.client.settings_to_cmd_args_env(
        connection.settings_dict, []
    )
    _run(program, *server, f"--dbname={name}", "--no-password", *arguments, **variables or {})


def _run(program: str, *arguments: str, **variables: str) -> str:
    done = subprocess.run(
        [_find(program), *arguments], env=os.environ | variables, capture_output=True, text=True
    )
    if done.returncode:
        advice = "\nA newer pg_dump made it. Restore it into a PostgreSQL of that version."
        raise CommandError(done.stderr.strip() + advice * ("unsupported version" in done.stderr))
    return done.stdout


def _find(program: str) -> str:
    """Return the path of `program` in the server's own major version.

    A newer client writes SQL that the server refuses.
    """
    major = connection.get_database_version()[0]
    for folder in [*os.get_exec_path(), *(it.format(major) for it in VERSIONED_FOLDERS)]:
        if path := shutil.which(program, path=folder):
            version = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
            if re.search(rf"\(PostgreSQL\) {major}(?![0-9])", version):
                return path
    raise CommandError(
        f"The server is PostgreSQL {major}, so this needs {program} {major}, which was not found. Install it "
        f"(on Debian, postgresql-client-{major}), or put it on the PATH."
    )

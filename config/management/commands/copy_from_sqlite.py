"""The command that copies a site from SQLite to PostgreSQL.

Django's `dumpdata` and `loaddata` would round every time to a millisecond, and hold the whole site in memory.
"""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.management import BaseCommand, CommandError
from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from lobby.models import Player

SOURCE = "sqlite"


class Command(BaseCommand):
    help = "Copy a stopped site's SQLite file into the new PostgreSQL database that DATABASE_URL names."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="The site's parlour.sqlite3. Its data is not changed.")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "postgresql":
            raise CommandError("Set DATABASE_URL to the PostgreSQL database to copy into.", returncode=2)
        if not file.is_file():
            raise CommandError(f"There is no file at {file.resolve()}.", returncode=2)
        models = [
            model
            for model in apps.get_models(include_auto_created=True)
            if model._meta.managed and not model._meta.proxy
        ]
        try:
            with opened(file), transaction.atomic():
                require_same_schema()
                empty(models)
                for model in models:
                    self.stdout.write(f"{model._meta.label}: {copy(model)}")
                execute(connection.ops.sequence_reset_sql(no_style(), models))
        except DatabaseError as error:
            advice = " Stop the site first." if "database is locked" in str(error) else ""
            raise CommandError(f"Nothing was copied: {error}.{advice}") from error
        self.stdout.write("Everything is copied. Keep the site's secret key, and start it with DATABASE_URL.")


@contextmanager
def opened(file: Path) -> Iterator[None]:
    """Open the SQLite file as the database SOURCE, under an exclusive lock.

    Taking the lock fails while a server has the file open, and holding it keeps servers out.
    """
    options = {"init_command": "PRAGMA locking_mode=EXCLUSIVE", "transaction_mode": "EXCLUSIVE", "timeout": 1}
    given = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file), "OPTIONS": options}}
    connections.settings[SOURCE] = connections.configure_settings(given)["default"]
    try:
        with transaction.atomic(using=SOURCE):
            yield
    finally:
        connections[SOURCE].close()


def require_same_schema() -> None:
    theirs, ours = (MigrationRecorder(connections[name]).applied_migrations() for name in (SOURCE, "default"))
    if theirs.keys() != ours.keys():
        raise CommandError(
            "The file is not a Parlour database of this version. "
            "Run `parlour migrate` on each of the two databases, then try again."
        )


def empty(models: list[type[Model]]) -> None:
    """Delete the rows that `migrate` made, such as permissions, so that copied rows can keep their ids."""
    if Player.objects.exists() or get_user_model()._default_manager.exists():
        raise CommandError("The PostgreSQL database already has players or staff. Copy into a new one.")
    execute(connection.ops.sql_flush(no_style(), [model._meta.db_table for model in models]))


def copy(model: type[Model]) -> int:
    """Copy one table to PostgreSQL, and return how many rows it has.

    Foreign keys are checked at the commit, so the tables may be copied in any order.
    """
    fields = [field for field in model._meta.local_concrete_fields if not field.generated]
    rows = model._base_manager.using(SOURCE).order_by().values_list(*(field.attname for field in fields))
    quoted = connection.ops.quote_name
    columns = ", ".join(quoted(str(field.column)) for field in fields)
    count = 0
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {quoted(model._meta.db_table)} ({columns}) FROM STDIN") as stream,
    ):
        # Look the connection up once. The proxy `connection` would look it up for each value.
        target = connections["default"]
        for row in rows.iterator():
            stream.write_row(
                [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
            )
            count += 1
    return count


def execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)

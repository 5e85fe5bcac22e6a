"""The site's database settings, with the time limits that keep one stuck process from stopping the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connections

#: Seconds to wait for a lock or a connection before telling the player that the site is unavailable.
LOCK_TIMEOUT = 3
#: Seconds after which PostgreSQL ends a transaction whose client is silent. It is less than LOCK_TIMEOUT, so
#: that a request which is queued behind a frozen process gets its lock.
IDLE_TRANSACTION_TIMEOUT = 2
STATEMENT_TIMEOUT = 4
LOCK_LIMIT = f"-c lock_timeout={LOCK_TIMEOUT}s"
ALL_LIMITS = (
    f"{LOCK_LIMIT} -c statement_timeout={STATEMENT_TIMEOUT}s "
    f"-c idle_in_transaction_session_timeout={IDLE_TRANSACTION_TIMEOUT}s"
)


def configure(database: dict[str, Any], *, fsync: bool) -> dict[str, Any]:
    """Return an entry of DATABASES with the options that Parlour needs for its engine."""
    match database.get("ENGINE"):
        case "django.db.backends.sqlite3":
            # On macOS, only `fullfsync` reaches the disk itself. Other systems ignore it.
            synchronous = "FULL; PRAGMA fullfsync=ON" if fsync else "NORMAL"
            options = {
                # SQLite has no row locks, so a transaction takes the write lock before it reads.
                "transaction_mode": "IMMEDIATE",
                "timeout": LOCK_TIMEOUT,
                "init_command": f"PRAGMA journal_mode=WAL; PRAGMA synchronous={synchronous}",
            }
            # Opening the file costs more than most requests do, so each thread keeps its connection.
            return {**database, "CONN_MAX_AGE": None, "OPTIONS": options}
        case "django.db.backends.postgresql":
            options = _postgres_options() | database.get("OPTIONS", {})
            return {**database, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}
    raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host:5432/name.")


@contextmanager
def without_time_limits() -> Iterator[None]:
    """Lift PostgreSQL's statement and idle timeouts, for migrations and commands that may take long.

    The lock timeout stays. This closes the connection, so call it outside a transaction.
    """
    connection: Any = connections["default"]
    limited = connection.settings_dict["OPTIONS"]
    if limited.get("options") != ALL_LIMITS:
        yield
        return
    connection.close()
    connection.settings_dict["OPTIONS"] = {**limited, "options": LOCK_LIMIT, "pool": None}
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["OPTIONS"] = limited


def require_reachable() -> None:
    """Raise `ImproperlyConfigured`, with the cause, if PostgreSQL cannot be reached.

    It connects without the pool, whose own error would only say that it timed out.
    """
    connection = connections["default"]
    if connection.vendor != "postgresql":
        return
    try:
        with without_time_limits():
            connection.ensure_connection()
    except OperationalError as error:
        cause = " ".join(str(error).split())
        if "unsupported startup parameter" in cause:
            cause = (
                "a pooler such as PgBouncer refused the startup parameter `options`, which sets Parlour's "
                "time limits. Point DATABASE_URL at PostgreSQL itself: Parlour has its own pool."
            )
        name = connection.settings_dict["NAME"]
        raise ImproperlyConfigured(f"Cannot open the database {name}: {cause}") from None


def _postgres_options() -> dict[str, Any]:
    if not find_spec("psycopg_pool"):
        raise ImproperlyConfigured("PostgreSQL needs Parlour's extra `postgres`. Install that, then retry.")
    from .postgres import TimeLimitedConnection

    return {
        "connect_timeout": LOCK_TIMEOUT,
        "options": ALL_LIMITS,
        "pool": {
            "connection_class": TimeLimitedConnection,
            "min_size": 2,
            "max_size": 16,
            "timeout": LOCK_TIMEOUT,
            # The pool's pauses between attempts keep doubling. Giving up early makes it start afresh instead.
            "reconnect_timeout": LOCK_TIMEOUT,
        },
    }

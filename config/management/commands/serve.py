import gc
import os
import socket
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from channels.routing import get_default_application
from daphne.endpoints import build_endpoint_description_strings
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core import signing
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection

from lobby import conf

from ... import backups, data_dir, network
from ...database import without_time_limits
from ...server import Server

MIGRATION_LOCK = int.from_bytes(b"parlour")


class Command(BaseCommand):
    help = "Migrate the database, then serve the site with its scheduler and computer players."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in.")
        parser.add_argument("--port", default=8000, type=int, help="0 takes any free port.")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        if settings.SECURE_SSL_REDIRECT and not conf.settings().TRUSTED_PROXIES:
            raise CommandError(
                "PARLOUR_HTTPS needs a TLS proxy in front. Count it in PARLOUR_TRUSTED_PROXIES."
            )
        port = self.check_port(host, port)
        try:
            with without_time_limits():
                self.migrate()
        except OperationalError as error:
            raise CommandError(f"Cannot use the database: {error}") from error
        self.check_secret_key()

        own = "127.0.0.1" if host in network.ALL_INTERFACES else network.in_url(host)
        others = [network.in_url(address) for address in network.network_hosts(host)]
        if not settings.GIVEN_HOSTS:
            names = [socket.gethostname(), f"{socket.gethostname()}.local"] if others else []
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, own, network.in_url(host), *others, *names]
        if others:
            settings.PARLOUR_NETWORK_URL = f"http://{others[0]}:{port}"

        def announce() -> None:
            self.stdout.write(f"Parlour is at http://{own}:{port}/")
            for address in others:
                self.stdout.write(f"On another device on this network, open http://{address}:{port}/")
            self.stdout.write("Press Ctrl-C to stop.")
            self.stdout.flush()

        endpoints = [
            f"{endpoint}:backlog=1024" for endpoint in build_endpoint_description_strings(host, port)
        ]
        server = Server(get_default_application(), endpoints, announce)
        self.tune_process()
        server.run()

    def check_secret_key(self) -> None:
        """Refuse to start if the key file signed none of the latest sessions.

        A guest is known only by their session, so a wrong key would cost every guest their games.
        """
        if os.environ.get("SECRET_KEY"):
            return
        latest = Session.objects.order_by("-expire_date").values_list("session_data", flat=True)[:20]
        stored = list(latest)
        connection.close()
        if stored and not any(map(_is_signed_by_us, stored)):
            raise CommandError(
                f"This database was used with another key than {data_dir.path() / data_dir.SECRET_KEY_FILE}, "
                "so every guest would lose their games. Put the site's key there, or point PARLOUR_DATA_DIR "
                "at it. If it is lost, or you mean to change it, set SECRET_KEY to a new one."
            )

    def tune_process(self) -> None:
        """Prepare the process for thousands of sockets."""
        if sys.platform != "win32":
            import resource

            _allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        # What is loaded by now is never freed, so garbage collection can skip it.
        gc.collect()
        gc.freeze()
        # Collect more often than a command does, so that each pause is short: moves wait for it.
        gc.set_threshold(3000, 3, 20)
        # A move gives up the GIL at each query and send. While a page is being rendered, it would wait
        # the default 5 ms to get it back each time.
        sys.setswitchinterval(0.0002)

    def check_port(self, host: str, port: int) -> int:
        """Return the port to listen on, after trying it, so that a port in use gives a one-line error."""
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            with socket.create_server((host, port), family=family) as trial:
                return int(trial.getsockname()[1])
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from error

    def migrate(self) -> None:
        """Migrate the database, backing up SQLite first.

        Servers that start together on one PostgreSQL take turns, and the first does the work.
        """
        shared = connection.vendor == "postgresql"
        while shared and not self.advisory_lock("SELECT pg_try_advisory_lock(%s)"):
            time.sleep(0.2)
        if folder := backups.back_up_before_migrating():
            self.stdout.write(f"The database will be upgraded. A backup of it is in {folder}")
        call_command("migrate", interactive=False, verbosity=0)
        if shared:
            self.advisory_lock("SELECT pg_advisory_unlock(%s)")
        connection.close()

    def advisory_lock(self, sql: str) -> bool:
        with connection.cursor() as cursor:
            cursor.execute(sql, [MIGRATION_LOCK])
            return bool(cursor.fetchone()[0])


def _is_signed_by_us(session_data: str) -> bool:
    try:
        signing.loads(session_data, salt=SessionStore().key_salt)
    except signing.BadSignature:
        return False
    return True

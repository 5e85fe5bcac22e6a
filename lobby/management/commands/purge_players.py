from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from ...upkeep import retention
from ..base import UpkeepCommand, days


class Command(UpkeepCommand):
    help = "Delete idle guests without games, expired sessions, and addresses older than 30 days."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--older-than", type=days, metavar="DAYS", help="How long idle. Default: 365.")

    def handle(self, *args: Any, older_than: timedelta | None, **options: Any) -> None:
        self.purge("Idle guests", retention.idle_guests(older_than), retention.purge_rows)
        self.purge("Expired sessions", retention.expired_sessions(), retention.purge_rows)
        self.purge("Old addresses", retention.old_addresses(), retention.purge_addresses)

"""The site's log format. This module is imported while the settings load."""

import logging
import re
import time

from django.core.exceptions import ImproperlyConfigured

LEVELS = ("error", "warning", "info")
#: A password reset link has its token in the path. No other segment of a path is this long.
TOKEN_IN_PATH = re.compile(r"(?<=/)[\w-]{32,}", re.ASCII)


def level_named(name: str) -> str:
    if name.lower() not in LEVELS:
        raise ImproperlyConfigured(f"PARLOUR_LOG_LEVEL cannot be {name!r}. It should be {', '.join(LEVELS)}.")
    return name.upper()


class SafeFormatter(logging.Formatter):
    """Indents all but the first line of a record, so that no visitor's text can pass for a record.

    It also escapes control characters, and hides tokens in paths.
    """

    # Log in UTC, although Django sets the time zone of the process to TIME_ZONE.
    converter = staticmethod(time.gmtime)

    def format(self, record: logging.LogRecord) -> str:
        lines = TOKEN_IN_PATH.sub("[hidden]", super().format(record)).split("\n")
        return "\n    ".join(map(_escape, lines))


def _escape(line: str) -> str:
    return line if line.isprintable() else "".join(it if it.isprintable() else ascii(it)[1:-1] for it in line)

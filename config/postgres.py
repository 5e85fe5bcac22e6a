"""A client-side time limit on queries, for a PostgreSQL server that has stopped answering.

A frozen server does not enforce `statement_timeout`, and its kernel still answers TCP keepalives.
"""

import time
from typing import Any

import psycopg

#: Seconds to wait for an answer. It is longer than the server's own `statement_timeout`.
CLIENT_TIMEOUT = 5


class TimeLimitedConnection(psycopg.Connection[Any]):
    def wait(self, *args: Any, **kwargs: Any) -> Any:
        started = time.monotonic()
        try:
            return super().wait(*args, **{"timeout": CLIENT_TIMEOUT, **kwargs})
        except psycopg.OperationalError:
            if time.monotonic() - started >= CLIENT_TIMEOUT:
                # The answer may still come, so the connection cannot be used again.
                self.close()
            raise

"""The values that pass between the sending job, which uses the database, and the threads that post pushes."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from cryptography.hazmat.primitives.asymmetric import ec
from django.utils.http import parse_http_date

from .models import Push
from .payloads import Payload

LONGEST_PAUSE = 24 * 3600


@dataclass(frozen=True)
class Delivery:
    push: Push
    payload: Payload
    origin: str
    key: ec.EllipticCurvePrivateKey
    #: A `mailto:` or `https:` URL at which the push service can reach the site's operator.
    contact: str


@dataclass(frozen=True)
class Result:
    delivery: Delivery
    #: The push service's HTTP status, or None if it did not answer in time.
    status: int | None
    retry_after: str = ""
    error: str = ""

    @property
    def is_accepted(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    @property
    def is_gone(self) -> bool:
        return self.status in {404, 410}

    @property
    def is_temporary(self) -> bool:
        """Whether the push failed in a way that is worth a retry.

        Edge's service sends 406 in place of 429.
        """
        return self.status is None or self.status in {406, 408, 429} or self.status >= 500

    def paused_until(self, now: datetime) -> datetime | None:
        """Return the end of the wait that `Retry-After` asks for, up to a day. Without one, return None."""
        text = self.retry_after.strip()
        with suppress(ValueError):
            seconds = int(text) if text.isdigit() else parse_http_date(text) - now.timestamp()
            return now + timedelta(seconds=max(0, min(seconds, LONGEST_PAUSE)))
        return None

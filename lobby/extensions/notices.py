"""The links, badges and notices that an extension puts around every page. All their text is escaped."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from django.utils.html import format_html

from lobby.core import clocks

_TIME_LEFT = re.compile(r'(data-until="\d+") data-seconds="\d+" data-running>[^<]*')


@dataclass(frozen=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True)
class Badge:
    """A count in the header, which is left out while it is 0."""

    #: The name of what is counted, such as "Challenges".
    text: str
    url: str
    count: int


@dataclass(frozen=True)
class Countdown:
    """A label and the time until a moment. It renders itself in any template, and runs in the browser."""

    #: The words before the time, as in "Starts in".
    label: str
    until: datetime

    def __str__(self) -> str:
        seconds = max(0, math.ceil((self.until - timezone.now()).total_seconds()))
        return format_html(
            '<span class="countdown"><small>{}</small> '
            '<b role="timer" aria-live="off" data-until="{}" data-seconds="{}" data-running>{}</b></span>',
            self.label,
            int(self.until.timestamp()),
            seconds,
            clocks.face(seconds),
        )


def without_time_left(html: str) -> str:
    """Return HTML that is the same whenever it was rendered, if its countdowns run to the same moments."""
    return _TIME_LEFT.sub(r"\1", html) if "data-until" in html else html


@dataclass(frozen=True)
class Notice:
    """A line above the page's content. It stays for as long as the extension returns it."""

    text: str
    link: Link | None = None
    #: Whether the browser follows the link at once. A tab does so once for each URL, so the player can leave.
    redirect: bool = False
    #: Each button posts an empty form, with a CSRF token, to its URL.
    buttons: Sequence[Link] = ()
    #: A countdown to show after the text. Call `notify` if its moment changes.
    countdown: Countdown | None = None

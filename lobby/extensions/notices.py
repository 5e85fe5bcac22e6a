"""What an extension puts in the frame of every page. All text is escaped."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from django.utils.html import format_html

from lobby.core import clocks


@dataclass(frozen=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True)
class Badge:
    """A count in the header, which is left out while it is 0."""

    #: What is counted, as in "Challenges".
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
            '<b role="timer" aria-live="off" data-seconds="{}" data-running>{}</b></span>',
            self.label,
            seconds,
            clocks.face(seconds),
        )


@dataclass(frozen=True)
class Notice:
    """A line above the page's content. It stays for as long as the extension returns it."""

    text: str
    link: Link | None = None
    #: Follow the link at once. A browser tab does so once for each URL, so the player can leave again.
    redirect: bool = False
    #: Each posts an empty form, with a CSRF token, to its URL.
    buttons: Sequence[Link] = ()
    #: Shown after the text. Call `notify` if its moment changes.
    countdown: Countdown | None = None

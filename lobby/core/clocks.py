"""Time controls. A clock's value is computed from timestamps, so no timer runs for it."""

import math
from dataclasses import dataclass
from datetime import datetime

from lobby.rules import Refusal, gettext_noop

HOUR = 3600
DAY = 24 * HOUR
MAX_SECONDS = 14 * DAY
SETUP_TIME = 180


@dataclass(frozen=True)
class TimeControl:
    """A bank of `seconds` plus an `increment` a move or, if `increment` is None, `seconds` for each move."""

    seconds: int
    increment: int | None = None

    def __post_init__(self) -> None:
        if not (1 <= self.seconds <= MAX_SECONDS and 0 <= (self.increment or 0) <= MAX_SECONDS):
            raise Refusal(
                "bad_option",
                gettext_noop("A clock needs from 1 second to 14 days, and an increment from 0 to 14 days."),
            )

    @property
    def is_per_move(self) -> bool:
        return self.increment is None

    @property
    def is_correspondence(self) -> bool:
        """Whether the clock allows hours for a move, so that players are not expected to stay online."""
        return self.is_per_move and self.seconds >= HOUR

    @property
    def setup_time(self) -> int:
        return max(SETUP_TIME, self.seconds) if self.is_per_move else SETUP_TIME

    def after_move(self, remaining: float) -> float:
        return self.seconds if self.increment is None else remaining + self.increment

    def as_json(self) -> dict[str, int]:
        if self.increment is None:
            return {"per_move": self.seconds}
        return {"initial": self.seconds, "increment": self.increment}


def left(allowed: float, since: datetime, now: datetime) -> float:
    """Return what is left of `allowed` seconds that began at `since`, from 0 up to `allowed`."""
    return max(0.0, allowed - max(0.0, (now - since).total_seconds()))


def face(seconds: float) -> str:
    """Write a time as a clock shows it, for a page without JavaScript. Otherwise `clocks.js` takes over."""
    hours, rest = divmod(math.ceil(seconds), 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"

"""How long a game will wait, and for whom. These functions read and set fields; they store nothing."""

from datetime import datetime, timedelta

from . import clocks, conf
from .models import Game, Opponent, Status
from .rules import Outcome
from .snapshots import Snapshot


def running(live: Snapshot) -> list[int]:
    """The seats whose clocks are running."""
    if live.game.status != Status.ACTIVE or not live.game.time_control or live.position.in_setup():
        return []
    return list(live.position.to_act())


def remaining(live: Snapshot, now: datetime) -> list[float]:
    """Seconds on each clock, in a timed game."""
    ticking = running(live)
    return [
        clocks.left(seconds, live.game.since, now) if number in ticking else float(seconds)
        for number, seconds in enumerate(live.game.remaining)
    ]


def charge(live: Snapshot, now: datetime) -> None:
    """Take the wait so far off the running clocks, and begin a new wait."""
    live.game.remaining, live.game.since = remaining(live, now), now


def schedule(live: Snapshot, now: datetime) -> None:
    """Set who must act, by when, and when the computer replies."""
    game = live.game
    game.to_act, game.deadline, game.computer_due, game.hint = [], None, None, None
    if live.is_over:
        return
    if game.status == Status.ACTIVE or live.position.in_setup():
        game.to_act = [number for number in live.position.to_act() if number in live.seats]
    game.deadline = game.since + timedelta(seconds=_allowance(live))
    if live.computer_seat in game.to_act:
        game.computer_due = now + timedelta(seconds=conf.settings().COMPUTER_PAUSE)


def timeout_outcome(live: Snapshot) -> Outcome:
    """How an active game ends when its deadline passes."""
    waited_for = live.position.to_act()
    if not live.both_have_moved or len(waited_for) > 1:
        return Outcome(None, "aborted")
    return Outcome(1 - waited_for[0], "time" if live.game.time_control else "abandoned")


def claim_in(live: Snapshot, seat: int, now: datetime) -> float | None:
    """Seconds until `seat` may claim the win against an opponent who has gone. None if there is no claim."""
    game, other = live.game, 1 - seat
    gone_since = live.presence[other].gone_since if other in live.presence else None
    control = game.time_control
    is_brisk = control.seconds < clocks.HOUR if control else game.opponent == Opponent.ANYONE
    if game.status != Status.ACTIVE or game.to_act != [other] or live.position.is_safe(other):
        return None
    if gone_since is None or not is_brisk:
        return None
    # Only their own turn counts: a phone that slept while its owner waited has the whole time to wake.
    return clocks.left(conf.settings().CLAIM_AFTER, max(gone_since, game.since), now)


def chat_closes_in(game: Game, now: datetime) -> float | None:
    """Seconds until the chat closes. None while the game is unfinished."""
    return clocks.left(conf.settings().CHAT_GRACE, game.finished, now) if game.finished else None


def _allowance(live: Snapshot) -> float:
    game, control, settings = live.game, live.game.time_control, conf.settings()
    if game.status == Status.OPEN:
        patient = game.opponent == Opponent.INVITE or (control and control.is_leisurely)
        return settings.INVITE_TIMEOUT if patient else settings.OPEN_TIMEOUT
    if control and live.position.in_setup():
        return control.setup_time
    # The computer never loses on time: how long it takes is the server's doing.
    people = [game.remaining[number] for number in running(live) if number != live.computer_seat]
    return float(min(people, default=settings.IDLE_TIMEOUT))

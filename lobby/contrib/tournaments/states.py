"""The states that a tournament and an entry can be in, and when each wait ends.

The states are computed from stored fields. `state_wording` has their words, and docs/tournaments.md lists
them.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import NamedTuple, Self

from django.db.models import Count, Q

from .models import EndCause, Entry, Pairing, State, Tournament
from .scoring import SCORES

#: A round that waits this long for the organiser ends the tournament.
LONGEST_HOLD = timedelta(days=14)
#: A round that lacks players waits this many times `no_show` for them, and then ends the tournament.
NO_SHOWS_WAITED = 5
#: A game is drawn after the time that its clock allows for this many moves each, plus these seconds.
MOVES_EACH, SETUP_SECONDS = 120, 300
#: The break before a player's next game, in which they can look at the final position.
REST = timedelta(seconds=3)
#: The states of players who are expected back.
AWAY = (State.PAUSED, State.ABSENT)


class Phase(StrEnum):
    """What a tournament is doing or waiting for."""

    GATHERING = auto()
    SCHEDULED = auto()
    ROUND = auto()
    PAUSE = auto()
    AWAITING_ORGANISER = auto()
    HELD = auto()
    SHORT_OF_PLAYERS = auto()
    SHORT_OF_OPPONENTS = auto()
    ARENA = auto()
    ARENA_HELD = auto()
    ARENA_SHORT_OF_PLAYERS = auto()
    CLOSING = auto()
    FINISHED = auto()
    CANCELLED = auto()


class Situation(StrEnum):
    """What one entry is doing or waiting for."""

    ENTERED = auto()
    PLAYING = auto()
    PAIRED = auto()
    SEEKING = auto()
    WAITING = auto()
    BYE = auto()
    WON_BY_FORFEIT = auto()
    THROUGH = auto()
    PLAYED_ALL = auto()
    TOO_LATE = auto()
    PAUSED = auto()
    ABSENT = auto()
    WITHDRAWN = auto()
    REMOVED = auto()
    ELIMINATED = auto()
    DONE = auto()


#: The situations in which a player will be taken to a game without doing anything.
BEFORE_A_GAME = (
    Situation.ENTERED,
    Situation.PAIRED,
    Situation.SEEKING,
    Situation.WAITING,
    Situation.BYE,
    Situation.WON_BY_FORFEIT,
    Situation.THROUGH,
)
#: The situations in which a player has nothing left to wait for, and can dismiss the notice.
FINAL = (Situation.REMOVED, Situation.ELIMINATED, Situation.DONE)


class Headcount(NamedTuple):
    ready: int
    away: int

    @classmethod
    def of(cls, states: Iterable[str]) -> Self:
        states = list(states)
        return cls(states.count(State.ACTIVE), sum(state in AWAY for state in states))

    @classmethod
    def read(cls, tournament: Tournament) -> Self:
        ready, away = Count("pk", filter=Q(state=State.ACTIVE)), Count("pk", filter=Q(state__in=AWAY))
        return cls(**tournament.entries.aggregate(ready=ready, away=away))


class PlannedEnd(NamedTuple):
    at: datetime
    cause: EndCause


def planned_end(tournament: Tournament, players: Headcount) -> PlannedEnd | None:
    """Return when and why a running tournament ends if nobody does anything, or None if it goes on."""
    if tournament.round_ended is None:
        return PlannedEnd(tournament.ends, EndCause.TIME_UP) if tournament.ends else None
    if tournament.round == tournament.last_round:
        return PlannedEnd(tournament.round_ended, EndCause.PLAYED)
    if tournament.round and players.ready + players.away < tournament.fewest_ready:
        return PlannedEnd(tournament.round_ended, EndCause.FEW_PLAYERS)
    if tournament.next_round_at is None:
        return PlannedEnd(tournament.round_ended + LONGEST_HOLD, EndCause.NOT_RESUMED)
    gives_up = tournament.next_round_at + timedelta(seconds=NO_SHOWS_WAITED * tournament.no_show)
    if tournament.lacks_opponents:
        return PlannedEnd(gives_up if players.away else tournament.round_ended, EndCause.NO_OPPONENTS)
    return PlannedEnd(gives_up, EndCause.FEW_PLAYERS) if players.ready < tournament.fewest_ready else None


def longest_game(tournament: Tournament) -> float:
    """Return the seconds after which a game is drawn, so that none holds up a round for ever."""
    seconds, increment = tournament.clock_seconds, tournament.clock_increment
    each = seconds * MOVES_EACH if increment is None else seconds + increment * MOVES_EACH
    return 2 * each + SETUP_SECONDS


def phase_of(tournament: Tournament, players: Headcount) -> Phase:
    if tournament.is_finished:
        return Phase.CANCELLED if tournament.is_cancelled else Phase.FINISHED
    if tournament.is_open:
        return Phase.SCHEDULED if tournament.starts else Phase.GATHERING
    if tournament.is_arena:
        if tournament.is_held:
            return Phase.ARENA_HELD
        return Phase.ARENA_SHORT_OF_PLAYERS if players.ready < 2 else Phase.ARENA
    return _phase_between_rounds(tournament, players) if tournament.round_ended else Phase.ROUND


def _phase_between_rounds(tournament: Tournament, players: Headcount) -> Phase:
    end = planned_end(tournament, players)
    if end is None:
        return Phase.PAUSE
    if end.at == tournament.round_ended:
        return Phase.CLOSING
    if end.cause == EndCause.NOT_RESUMED:
        return Phase.HELD if tournament.is_held else Phase.AWAITING_ORGANISER
    return Phase.SHORT_OF_OPPONENTS if end.cause == EndCause.NO_OPPONENTS else Phase.SHORT_OF_PLAYERS


def phase_deadline(tournament: Tournament, players: Headcount) -> datetime | None:
    """Return the latest moment at which the tournament leaves its phase, or None if there is no limit.

    A knockout's deciding games are left out, since most rounds have none.
    """
    if not tournament.is_running:
        return tournament.starts if tournament.is_open else None
    if end := planned_end(tournament, players):
        return end.at
    if tournament.round_ended or not tournament.round_started:
        return tournament.next_round_at
    longest = timedelta(seconds=longest_game(tournament)) + REST
    return tournament.round_started + longest * (tournament.games or 1)


def situation_of(tournament: Tournament, entry: Entry, latest: Pairing | None) -> Situation:
    """Return an entry's situation. `latest` is its most recent pairing."""
    if entry.state == State.REMOVED:
        return Situation.REMOVED
    if tournament.is_finished:
        return Situation.DONE
    if entry.game_id:
        return Situation.PLAYING
    if entry.state == State.ELIMINATED:
        return Situation.ELIMINATED
    if entry.state == State.WITHDRAWN:
        return Situation.WITHDRAWN
    if latest and not latest.finished:
        return Situation.PAIRED
    if not entry.is_active and tournament.round != tournament.last_round:
        return Situation.PAUSED if entry.state == State.PAUSED else Situation.ABSENT
    return _situation_without_a_game(tournament, entry, latest)


def _situation_without_a_game(tournament: Tournament, entry: Entry, latest: Pairing | None) -> Situation:
    if tournament.is_arena and tournament.is_running:
        return Situation.WAITING if tournament.is_held else Situation.SEEKING
    if not tournament.round:
        return Situation.ENTERED
    if tournament.round == tournament.last_round:
        return Situation.PLAYED_ALL if latest else Situation.TOO_LATE
    if latest is None or latest.round != tournament.round:
        return Situation.WAITING
    if latest.second_id is None:
        return Situation.BYE
    has_won = latest.is_forfeit and SCORES[latest.results[0]][latest.second_id == entry.pk] == 1
    if has_won:
        return Situation.WON_BY_FORFEIT
    return Situation.THROUGH if tournament.is_knockout else Situation.WAITING

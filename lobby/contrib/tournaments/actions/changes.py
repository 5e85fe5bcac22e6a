"""The steps that changes to a tournament share.

Locks are taken in the lobby's order: a game, then `services.lock_seating`, then the tournament's row. So no
game is ended while a tournament is locked. Entries and pairings change only under their tournament's lock.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from lobby import services
from lobby.extensions import notify
from lobby.rules import gettext_noop

from ..models import EndCause, Entry, State, Status, Tournament
from ..neighbourhoods import SMALL_FIELD
from ..overview import Overview
from ..scoring import Format, Result
from ..states import Headcount
from ..topics import CardTopic, GameTopic, StageTopic, publish

#: The fields that decide what players are told outside the tournament's own page.
STAGE_FIELDS = {
    "name",
    "status",
    "ends",
    "round_ended",
    "next_round_at",
    "is_held",
    "lacks_opponents",
    "round_started",
}
#: The fields that decide what the front page's card shows.
CARD_FIELDS = {"name", "status", "listed", "organiser_id"}


@contextmanager
def locked(tournament_id: str, *, seating: bool = False) -> Iterator[Tournament]:
    """Lock a tournament in a transaction, and save its changed fields at the end.

    Pass `seating` to take `services.lock_seating` first, which starting a game or checking a cap needs.
    """
    with transaction.atomic():
        if seating:
            services.lock_seating()
        tournament = Tournament.objects.select_for_update().filter(pk=tournament_id).first()
        if tournament is None:
            raise services.not_found()
        names = [field.attname for field in Tournament._meta.concrete_fields]
        before = {name: getattr(tournament, name) for name in names}
        yield tournament
        changed = {name for name in names if getattr(tournament, name) != before[name]}
        tournament.save(update_fields=changed)
        _refresh_other_pages(tournament, changed)


def _refresh_other_pages(tournament: Tournament, changed: set[str]) -> None:
    """Refresh the players' notices, the games' pages and the front page, where `changed` outdates them."""
    if tournament.is_arena:
        changed = changed - {"round_started"}
    # A player who joins or leaves changes the phase only when about two players are left.
    if changed & STAGE_FIELDS or ("version" in changed and Headcount.read(tournament).ready <= 2):
        notify(*_players_to_tell(tournament, changed))
        StageTopic.publish(tournament.pk)
    elif "message" in changed:
        StageTopic.publish(tournament.pk)
    if changed & CARD_FIELDS:
        CardTopic.publish(CardTopic.KEY)


def _players_to_tell(tournament: Tournament, changed: set[str]) -> list[str | None]:
    """Return the tournament's players, without those of a large field who are about to be told of a game.

    Rendering everyone's notices at each step of starting a round would take longer than starting its games.
    """
    players, now = dict(tournament.entries.values_list("pk", "player")), timezone.now()
    if len(players) > SMALL_FIELD and tournament.is_running:
        if "round" in changed:
            starting = tournament.pairings.filter(round=tournament.round, next_game_at__lte=now)
            paired = {pk for pair in starting.values_list("first", "second") for pk in pair}
            return [player for pk, player in players.items() if pk not in paired]
        is_due = tournament.next_round_at is not None and tournament.next_round_at <= now
        can_pair = tournament.is_between_rounds and not (tournament.is_held or tournament.lacks_opponents)
        if "next_round_at" in changed and is_due and can_pair and Headcount.read(tournament).ready > 2:
            return []
    return list(players.values())


def announce(tournament: Tournament) -> None:
    """Refresh a changed tournament's pages, outdate any round being paired, and wake the scheduler."""
    tournament.version += 1
    if tournament.is_running:
        # Someone may have come or gone, so a round that could not be paired is tried again.
        tournament.lacks_opponents = False
    tournament.due = timezone.now()
    publish(tournament)


def require_unfinished(tournament: Tournament) -> None:
    if tournament.is_finished:
        raise services.not_allowed(gettext_noop("This tournament is over."))


def set_state(entry: Entry, state: State) -> None:
    entry.state, entry.is_dismissed = state, False
    entry.save(update_fields=["state", "is_dismissed"])
    notify(entry.player_id)


def begin(tournament: Tournament) -> None:
    now = timezone.now()
    tournament.status, tournament.starts = Status.RUNNING, now
    if tournament.is_arena:
        tournament.ends = now + timedelta(minutes=tournament.minutes or 0)
    else:
        tournament.round_ended = tournament.next_round_at = now
    publish(tournament)


def end_round_if_played(tournament: Tournament) -> None:
    if tournament.is_arena or tournament.pairings.filter(round=tournament.round, finished=None).exists():
        return
    tournament.round_ended = timezone.now()
    schedule_next_round(tournament)


def schedule_next_round(tournament: Tournament) -> None:
    if tournament.round_ended and tournament.pause is not None and not tournament.is_held:
        # After a long hold, the wait for missing players must count from now.
        due = tournament.round_ended + timedelta(seconds=tournament.pause)
        tournament.next_round_at = max(due, timezone.now())


def finish(tournament: Tournament, cause: EndCause) -> list[str]:
    """Finish a tournament, whatever the cause. Return the ids of games under way, which no longer count."""
    now = timezone.now()
    unfinished = tournament.pairings.filter(finished=None)
    games = dict(unfinished.values_list("pk", "game_id"))
    if games:
        GameTopic.publish(*games)
    if unfinished.update(finished=now, game_id=None, next_game_at=None):
        settle_last_byes(tournament)
    tournament.entries.update(game_id="")
    tournament.status, tournament.finished, tournament.next_round_at = Status.FINISHED, now, None
    tournament.end_cause = cause
    if tournament.format == Format.SWISS and tournament.round == 1 and cause != EndCause.PLAYED:
        # After one round, FIDE's tie-breaks would put the bye above everyone who won a game.
        tournament.has_fide_tiebreaks = False
    # The scheduler then stores the ranks.
    announce(tournament)
    return [game_id for game_id in games.values() if game_id]


def settle_last_byes(tournament: Tournament) -> None:
    """Make the byes of the round in which a tournament ended count only if one of its games does."""
    if tournament.format in (Format.SWISS, Format.KNOCKOUT):
        pairings = tournament.pairings.filter(round=tournament.round)
        counts = any(pairings.exclude(second=None).values_list("results", flat=True))
        pairings.filter(second=None).update(results=[Result.FIRST] * (tournament.games or 1) * counts)


def store_ranks(seen: Tournament) -> None:
    """Score a finished tournament with no lock held, and store its ranks unless it has changed meanwhile."""
    rows = Overview(seen, is_changing=True).rows if seen.round else []
    with locked(seen.pk) as tournament:
        if tournament.version == seen.version:
            for row in rows:
                row.entry.rank, row.entry.points = row.standing.rank, row.standing.points
            update_entries([row.entry for row in rows], "rank", "points")


def update_entries(entries: list[Entry], *fields: str) -> None:
    """Store some fields of existing entries. `bulk_update` takes several times as long for a large field."""
    Entry.objects.bulk_create(entries, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def refund_downtime(start: datetime, length: timedelta) -> None:
    """Extend every limit of the running tournaments by the time for which the site was down."""
    running = Tournament.objects.filter(status=Status.RUNNING).exclude(ends__lte=start)
    for tournament_id in running.order_by("pk").values_list("pk", flat=True):
        with locked(tournament_id) as tournament:
            for name in ("ends", "round_started", "round_ended", "next_round_at"):
                if moment := getattr(tournament, name):
                    setattr(tournament, name, moment + length)
            tournament.due = timezone.now()
            publish(tournament)

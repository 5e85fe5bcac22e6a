"""Creating a tournament: for an organiser, as the successor of a finished one, or from a schedule."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from lobby import services
from lobby.games import Kind, kinds
from lobby.models import ChatMode, Player
from lobby.rules import Refusal, gettext_noop

from ..models import DEFAULT_MINUTES, FORMATS, NAME_LENGTH, Schedule, Seeding, Terms, Tournament, new_code
from ..scoring import Format
from ..topics import CardTopic, publish
from .changes import locked

#: The most unfinished tournaments that one player may organise.
MOST_ORGANISED = 10
CREATIONS = services.RateLimit("tournaments.create", caller="30/hour", network="300/hour")
RANGES = {
    "rounds": (1, 30),
    "minutes": (1, 720),
    "games": (1, 2),
    "pause": (0, 604800),
    "no_show": (1, 86400),
}
LATEST_START = timedelta(days=365)
#: A start up to this far in the past is accepted as now, since the form gives only the minute.
START_SLACK = timedelta(minutes=2)
#: A recurring tournament can be joined from this long before its start.
OPENS_BEFORE = timedelta(hours=20)


def create(tournament: Tournament, organiser: Player, address: str | None) -> Tournament:
    """Validate and store an unsaved tournament. If its id is already stored, return the stored one."""
    services.require_can_write(organiser, address)
    _check(tournament, organiser, address)
    with transaction.atomic():
        services.lock_seating()
        earlier = Tournament.objects.filter(pk=tournament.pk).first()
        return earlier or _insert_for(tournament, organiser, address)


def run_again(
    tournament_id: str, organiser: Player, address: str | None, changed: Tournament | None = None
) -> Tournament:
    """Create the successor to which a finished tournament's pages lead, or return it if it exists.

    The successor has the same terms. To give it others, pass an unsaved tournament as `changed`.
    """
    services.require_can_write(organiser, address)
    if changed:
        _check(changed, organiser, address)
    with locked(tournament_id, seating=True) as old:
        if not old.is_finished:
            raise services.not_allowed(gettext_noop("This tournament is not over yet."))
        if old.successor is None:
            old.successor = _insert_for(changed or old.copy_terms(), organiser, address)
            others = {old.organiser, *old.co_organisers.all()} - {organiser}
            old.successor.co_organisers.set(it for it in others if it)
            publish(old)
        return old.successor


def open_scheduled(schedule: Schedule) -> None:
    """Create a schedule's next tournament, unless its start was missed, and set the start after that."""
    now = timezone.now()
    if schedule.next_start > now - START_SLACK and schedule.kind in kinds:
        tournament = schedule.copy_terms()
        tournament.starts = schedule.next_start
        _insert(tournament)
    # Arithmetic in the schedule's own zone keeps the time of day when summer time begins or ends.
    start = schedule.next_start.astimezone(ZoneInfo(schedule.time_zone))
    missed = max(0, (now - start).days // schedule.every_days)
    set_next_start(schedule, start + timedelta(days=schedule.every_days * (missed + 1)))
    schedule.save()


def set_next_start(schedule: Schedule, start: datetime) -> None:
    schedule.next_start, schedule.opens = start, start - OPENS_BEFORE


def validate(terms: Terms) -> None:
    """Clean the name and fill in the defaults, or raise a refusal."""
    terms.name = services.clean_text(terms.name, NAME_LENGTH)
    if not any(character.isalnum() for character in terms.name):
        raise Refusal("bad_request", gettext_noop("Give the tournament a name."))
    services.require_one_of("format", terms.format, list(FORMATS))
    terms.chat = terms.chat or ChatMode.FREE
    services.Terms(
        terms.kind, terms.options, time_control=terms.time_control, rated=terms.rated, chat=terms.chat
    )
    for name, (least, most) in RANGES.items():
        if (value := getattr(terms, name)) is not None and not least <= value <= most:
            message = gettext_noop("“%(name)s” must be from %(least)s to %(most)s.")
            raise Refusal("bad_option", message, name=name, least=least, most=most)
    if terms.rounds and terms.format != Format.SWISS:
        raise Refusal("bad_option", gettext_noop("Only a Swiss tournament takes a number of rounds."))
    if terms.minutes and not terms.is_arena:
        raise Refusal("bad_option", gettext_noop("Only an arena takes a number of minutes."))
    if terms.seeding and not terms.is_knockout:
        raise Refusal("bad_option", gettext_noop("Only a knockout takes a seeding."))
    if terms.is_knockout:
        terms.seeding = terms.seeding or Seeding.RATING
        services.require_one_of("seeding", terms.seeding, Seeding.values)
    if terms.is_arena:
        terms.minutes = terms.minutes or DEFAULT_MINUTES
    terms.games = terms.games or usual_games(terms.game_kind)


def usual_games(kind: Kind) -> int:
    """Return the default number of games in a pairing: two for a kind with a deal, and otherwise one."""
    return 1 if all(kind.options.read(preset.options).is_dealt() for preset in kind.presets) else 2


def _check(tournament: Tournament, organiser: Player, address: str | None) -> None:
    with services.limit_slow_options(organiser, address):
        validate(tournament)
    now = timezone.now()
    if tournament.starts and not now - START_SLACK < tournament.starts < now + LATEST_START:
        raise Refusal("bad_option", gettext_noop("Choose a start between now and a year from now."))


def _insert_for(tournament: Tournament, organiser: Player, address: str | None) -> Tournament:
    """Store a tournament if its organiser is within their limits.

    The caller must hold `lock_seating`, so that the count of their tournaments stays true.
    """
    if Tournament.objects.unfinished().filter(organiser=organiser).count() >= MOST_ORGANISED:
        message = gettext_noop("You can organise %(most)s tournaments at a time. End one first.")
        raise Refusal("too_many_games", message, most=MOST_ORGANISED)
    CREATIONS.hit(organiser.pk, address)
    tournament.organiser = organiser
    return _insert(tournament)


def _insert(tournament: Tournament) -> Tournament:
    while Tournament.objects.filter(code=tournament.code).exists():
        tournament.code = new_code()
    tournament.created, tournament.due = timezone.now(), tournament.starts
    tournament.save(force_insert=True)
    CardTopic.publish(CardTopic.KEY)
    return tournament

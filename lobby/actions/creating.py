"""Starting games: creating one, joining one, and setting up a rematch or another try."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from .. import conf, downtime, rates, refusals, snapshots, text, timing
from ..addresses import network_of
from ..games import Kind, kinds
from ..models import Block, DailyCount, Game, Opponent, Player, Seat, Status, Switches
from ..names import NOBODY
from ..presence import Presence
from ..rules import Options, Refusal, gettext_noop, replay
from ..sanctions import banned
from ..snapshots import Snapshot
from . import caps, results
from .changes import changing, save, seat_of
from .chat import add_message, require_voice
from .moves import make_move
from .players import hash_of
from .terms import Terms, chance

KEPT_IN_A_REMATCH = "creator_id asked_options opponent level watchable rated clock_seconds clock_increment"


def create_game(
    player: Player,
    terms: Terms,
    *,
    address: str | None = None,
    key: str = "",
    key_lasts: timedelta | None = None,
) -> Snapshot:
    """A new game. A repeat with the same `key` gives the same game, for `key_lasts` or while it exists."""
    rates.GAMES.spend(player.pk, address)
    if message := text.cleaned(terms.message, conf.settings().CHAT_LENGTH):
        require_voice(player, address)
    downtime.settle()
    with transaction.atomic():
        caps.queue()
        now = timezone.now()
        earlier = _created_with(player, key, now - key_lasts if key_lasts else None)
        if earlier is None:
            mine = terms.creator_seat()
            seats = [Seat(number=mine, player=player, address=address)]
            if terms.opponent == Opponent.COMPUTER:
                seats.append(Seat(number=1 - mine))
            live = set_up(kinds[terms.kind], game_on(terms, player, key), seats, now)
            if message:
                add_message(live, mine, message, address, now)
                save(live)
            return live
    return snapshots.load(earlier)


def join(game_id: str, player: Player, *, address: str | None = None) -> Snapshot:
    """Take the empty seat. For the player who has just taken it, a repeat changes nothing."""
    rates.JOINS.spend(player.pk, address)
    with changing(game_id) as (live, now):
        if live.game.creator_id == player.pk:
            raise Refusal("own_game", gettext_noop("This is your own game. Wait for someone else to join."))
        if live.seat_of(player) is not None:
            return live
        if live.game.status != Status.OPEN:
            raise refusals.game_full()
        (taken,) = live.seats
        seat = Seat(number=1 - taken, player=player, address=address)
        require_unpaused()
        require_willing([seat, live.seats[taken]])
        caps.queue()
        caps.make_room_for(player, network_of(address), now)
        _sit(live, seat, now)
        _begin(live, now)
        timing.schedule(live, now)
        save(live, lists=True)
        return live


def create_rematch(old: Snapshot, seat: int, address: str | None, now: datetime) -> Snapshot:
    """The next game between the same two, agreed to by `seat`: the same terms, dealt again."""
    rates.GAMES.spend(old.seats[seat].player_id or "", address)
    require_willing(old.seats.values())
    swap = old.computer_seat is None or old.kind.swaps_seats_with_computer
    seats = [
        Seat(
            number=1 - number if swap else number,
            player=taken.player,
            address=address if number == seat else taken.address,
            mutes_opponent=taken.mutes_opponent,
        )
        for number, taken in old.seats.items()
    ]
    caps.queue()
    game = Game(**{name: getattr(old.game, name) for name in KEPT_IN_A_REMATCH.split()})
    return set_up(old.kind, game, seats, now)


def try_again(
    game_id: str,
    player: Player,
    step: int,
    *,
    level: str | None = None,
    address: str | None = None,
    key: str = "",
    key_lasts: timedelta | None = None,
) -> Snapshot:
    """A game against the computer from the position after `step` moves of a finished game."""
    old = snapshots.load(game_id)
    mine, opening = seat_of(old, player), old.moves[:step]
    if not old.is_over or old.kind.has_secrets or not old.kind.levels:
        raise refusals.not_allowed(gettext_noop("Only a finished game without secrets can be tried again."))
    position = replay(old.options, opening)
    if not 0 <= step <= len(old.moves) or position.outcome():
        raise Refusal("bad_option", gettext_noop("Choose a position from before the end."))
    if old.game.imported:
        mine = position.to_act()[0]
    terms = Terms(old.kind.name, old.options.model_dump(), Opponent.COMPUTER, level or old.game.level or None)
    rates.GAMES.spend(player.pk, address)
    downtime.settle()
    with transaction.atomic():
        caps.queue()
        now = timezone.now()
        if earlier := _created_with(player, key, now - key_lasts if key_lasts else None):
            return snapshots.load(earlier)
        seats = [Seat(number=mine, player=player, address=address), Seat(number=1 - mine)]
        live = set_up(old.kind, game_on(terms, player, key), seats, now)
        for seat, move in opening:
            make_move(live, seat, move, now)
        return live


def game_on(terms: Terms, creator: Player, key: str = "") -> Game:
    """An unsaved game, for `set_up`."""
    control, against_computer = terms.time_control, terms.opponent == Opponent.COMPUTER
    return Game(
        creator=creator,
        request_key=hash_of(key) if key else "",
        asked_options=terms.options,
        opponent=terms.opponent,
        level=(terms.level or kinds[terms.kind].default_level.name) if against_computer else "",
        watchable=terms.watchable,
        rated=terms.rated,
        clock_seconds=control.seconds if control else None,
        clock_increment=control.increment if control else None,
    )


def set_up(kind: Kind, game: Game, seats: list[Seat], now: datetime) -> Snapshot:
    """Store a new game with its seats. The caller has been through `caps.queue`."""
    require_unpaused()
    for seat in seats:
        if seat.player:
            caps.make_room_for(seat.player, network_of(seat.address), now)
    caps.require_room_on_site()

    game.created = now
    live = store(kind, game, kind.options.read(game.asked_options).dealt(chance), now)
    for seat in seats:
        _sit(live, seat, now)
    if len(seats) == 2:
        _begin(live, now)
    timing.schedule(live, now)
    save(live, lists=True)

    # Preparing takes no thought, so the computer does it here and nobody ever waits for it.
    computer, level = live.computer_seat, kind.level(game.level)
    if level and computer is not None and live.position.in_setup() and computer in game.to_act:
        make_move(live, computer, level.choose(live.options, live.view(computer), computer, chance), now)
    return live


def store(kind: Kind, game: Game, options: Options, now: datetime) -> Snapshot:
    """Write a game and its options, with no seats yet. Its first `save` makes it version 1."""
    game.kind, game.since, game.version = kind.name, now, 0
    game.remaining = [game.clock_seconds or 0] * 2
    game.save(force_insert=True)
    kind.model(game=game, **options.model_dump()).save(force_insert=True)
    return Snapshot(game, kind, options, {}, {}, [], [], options.start(), [])


def require_unpaused() -> None:
    if Switches.read().pause_games:
        raise refusals.not_allowed(gettext_noop("New games are paused for now. Please try again later."))


def require_willing(seats: Iterable[Seat]) -> None:
    """Refuse to seat two people together if one has blocked the other, or has been banned or forgotten."""
    ids = [seat.player_id for seat in seats if seat.player_id]
    if len(ids) == 2 and (
        Block.objects.filter(player__in=ids, blocked__in=ids).exists()
        or banned().filter(player__in=ids).exists()
        or Player.objects.filter(pk__in=ids, name=NOBODY).exists()
    ):
        raise refusals.not_allowed(gettext_noop("You cannot play with this player."))


def _created_with(player: Player, key: str, after: datetime | None) -> str | None:
    if not key:
        return None
    games = Game.objects.filter(creator=player, request_key=hash_of(key))
    return (games.filter(created__gt=after) if after else games).values_list("pk", flat=True).first()


def _sit(live: Snapshot, seat: Seat, now: datetime) -> None:
    seat.game, seat.at, seat.network = live.game, now, network_of(seat.address)
    seat.save(force_insert=True)
    live.seats[seat.number] = seat
    if seat.player:
        live.presence[seat.number] = Presence(connected=False)


def _begin(live: Snapshot, now: datetime) -> None:
    live.game.status, live.game.since = Status.ACTIVE, now
    results.open_accounts(live)
    today = {"day": timezone.localdate(now), "kind": live.game.kind}
    if not DailyCount.objects.filter(**today).update(games=F("games") + 1):
        DailyCount.objects.create(**today, games=1)

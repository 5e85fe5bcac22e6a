"""Starting games: creating one, joining one, and setting up a rematch."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import SystemRandom
from typing import Any

from django.db import transaction
from django.utils import timezone

from .. import conf, downtime, notices, refusals, snapshots, text, timing
from ..addresses import network_of
from ..clocks import TimeControl
from ..games import Kind, kinds
from ..models import Game, Opponent, Player, Seat, Status
from ..presence import Presence
from ..rules import Options, Refusal, gettext_noop
from ..snapshots import Snapshot
from . import caps
from .changes import changing, save
from .chat import add_message
from .moves import make_move
from .players import hash_of

FIRST = ("creator", "joiner", "random")
chance = SystemRandom()


@dataclass(frozen=True)
class Terms:
    """What a creator asks for. Making one checks it, and raises `bad_option` or `too_long`."""

    kind: str
    options: dict[str, Any] = field(default_factory=dict)
    opponent: str = Opponent.ANYONE
    level: str | None = None
    first: str | None = None
    time_control: TimeControl | None = None
    watchable: bool = False
    message: str = ""

    def __post_init__(self) -> None:
        require_one_of("kind", self.kind, list(kinds))
        kind = kinds[self.kind]
        opponents = [name for name in Opponent.values if kind.levels or name != Opponent.COMPUTER]
        require_one_of("opponent", self.opponent, opponents)
        if self.first is not None:
            require_one_of("first", self.first, list(FIRST))
        if self.level is not None:
            if self.opponent != Opponent.COMPUTER:
                raise Refusal("bad_option", gettext_noop("Only the computer has a level."))
            require_one_of("level", self.level, [level.name for level in kind.levels])
        kind.options.read(self.options)
        text.cleaned(self.message, conf.settings().CHAT_LENGTH)

    def creator_seat(self) -> int:
        first = self.first or ("creator" if self.opponent == Opponent.COMPUTER else "joiner")
        return chance.randrange(2) if first == "random" else FIRST.index(first)


def require_one_of(name: str, value: str, allowed: list[str]) -> None:
    if value not in allowed:
        message = gettext_noop("“%(name)s” must be one of: %(allowed)s.")
        raise Refusal("bad_option", message, name=name, allowed=", ".join(allowed))


def create_game(
    player: Player,
    terms: Terms,
    *,
    address: str | None = None,
    key: str = "",
    key_lasts: timedelta | None = None,
) -> Snapshot:
    """A new game. A repeat with the same `key` gives the same game, for `key_lasts` or while it exists."""
    kind = kinds[terms.kind]
    against_computer = terms.opponent == Opponent.COMPUTER
    downtime.settle()
    with transaction.atomic():
        caps.queue()
        now = timezone.now()
        earlier = _created_with(player, key, now - key_lasts if key_lasts else None)
        if earlier is None:
            control = terms.time_control
            game = Game(
                creator=player,
                request_key=hash_of(key) if key else "",
                asked_options=terms.options,
                opponent=terms.opponent,
                level=(terms.level or kind.default_level.name) if against_computer else "",
                watchable=terms.watchable,
                clock_seconds=control.seconds if control else None,
                clock_increment=control.increment if control else None,
            )
            mine = terms.creator_seat()
            seats = [Seat(number=mine, player=player, network=network_of(address))]
            if against_computer:
                seats.append(Seat(number=1 - mine))
            live = _set_up(kind, game, seats, now)
            if message := text.cleaned(terms.message, conf.settings().CHAT_LENGTH):
                add_message(live, mine, message, address, now)
                save(live)
            return live
    return snapshots.load(earlier)


def join(game_id: str, player: Player, *, address: str | None = None) -> Snapshot:
    """Take the empty seat. For the player who has just taken it, a repeat changes nothing."""
    with changing(game_id) as (live, now):
        if live.game.creator_id == player.pk:
            raise Refusal("own_game", gettext_noop("This is your own game. Wait for someone else to join."))
        if live.seat_of(player) is not None:
            return live
        if live.game.status != Status.OPEN:
            raise refusals.game_full()
        (taken,) = live.seats
        seat = Seat(number=1 - taken, player=player, network=network_of(address))
        caps.queue()
        caps.make_room_for(player, seat.network, now)
        _sit(live, seat)
        live.game.status, live.game.since = Status.ACTIVE, now
        timing.schedule(live, now)
        save(live, lists=True)
        return live


def create_rematch(old: Snapshot, seat: int, address: str | None, now: datetime) -> Snapshot:
    """The next game between the same two, agreed to by `seat`: the same terms, dealt again."""
    swap = old.computer_seat is None or old.kind.swaps_seats_with_computer
    kept = (
        "creator_id",
        "asked_options",
        "opponent",
        "level",
        "watchable",
        "clock_seconds",
        "clock_increment",
    )
    seats = [
        Seat(
            number=1 - number if swap else number,
            player=taken.player,
            network=network_of(address) if number == seat else taken.network,
        )
        for number, taken in old.seats.items()
    ]
    caps.queue()
    return _set_up(old.kind, Game(**{name: getattr(old.game, name) for name in kept}), seats, now)


def _created_with(player: Player, key: str, after: datetime | None) -> str | None:
    if not key:
        return None
    games = Game.objects.filter(creator=player, request_key=hash_of(key))
    return (games.filter(created__gt=after) if after else games).values_list("pk", flat=True).first()


def _set_up(kind: Kind, game: Game, seats: list[Seat], now: datetime) -> Snapshot:
    for seat in seats:
        if seat.player:
            caps.make_room_for(seat.player, seat.network, now)
    caps.require_room_on_site()

    options: Options = kind.options.read(game.asked_options).dealt(chance)
    game.kind, game.created, game.since = kind.name, now, now
    game.status = Status.ACTIVE if len(seats) == 2 else Status.OPEN
    game.save(force_insert=True)
    kind.model(game=game, **options.model_dump()).save(force_insert=True)
    live = Snapshot(game, kind, options, {}, {}, [], [], options.start(), [])
    for seat in seats:
        _sit(live, seat)
    timing.schedule(live, now)
    game.save(force_update=True)
    notices.announce(game.id, lists=True, computer=game.computer_due is not None)

    # Preparing takes no thought, so the computer does it here and nobody ever waits for it.
    computer, level = live.computer_seat, kind.level(game.level)
    if level and computer is not None and live.position.in_setup() and computer in game.to_act:
        make_move(live, computer, level.choose(options, live.view(computer), computer, chance), now)
    return live


def _sit(live: Snapshot, seat: Seat) -> None:
    seat.game, seat.remaining = live.game, live.game.clock_seconds
    seat.save(force_insert=True)
    live.seats[seat.number] = seat
    if seat.player:
        live.presence[seat.number] = Presence(connected=False)

from datetime import datetime

from django.db import transaction
from django.db.models import F

from .. import conf, notices, rates, text, timing
from ..models import Game, Measure, Message, Player, Status
from ..rules import Refusal, gettext_noop
from ..sanctions import Sanctions
from ..snapshots import Snapshot
from .changes import changing, save, seat_of


def say(game_id: str, player: Player, typed: str, *, address: str | None = None) -> Snapshot:
    require_voice(player, address)
    with changing(game_id) as (live, now):
        seat = seat_of(live, player)
        if timing.chat_closes_in(live.game, now) == 0:
            raise Refusal("chat_closed", gettext_noop("The chat has closed, since the game is over."))
        message = text.cleaned(typed, conf.settings().CHAT_LENGTH)
        if not message:
            raise Refusal("bad_request", gettext_noop("Type a message first."))
        add_message(live, seat, message, address, now)
        save(live, lists=live.game.status == Status.OPEN)
        return live


def require_voice(player: Player, address: str | None) -> None:
    """Call it before every chat message."""
    rates.CHAT.spend(player.pk, address)
    Sanctions.of(player, address).refuse(Measure.BAN, Measure.MUTE)


def mute_opponent(game_id: str, player: Player, *, muted: bool) -> Snapshot:
    """Keep the opponent's messages from this player, or show them again. The opponent is not told."""
    with changing(game_id) as (live, _now):
        live.seats[seat_of(live, player)].mutes_opponent = muted
        save(live)
        return live


def add_message(live: Snapshot, seat: int | None, message: str, address: str | None, now: datetime) -> None:
    """Add cleaned text to the chat of a game that is held, and drop what no longer fits."""
    game = live.game
    is_first = game.status == Status.OPEN and not game.invitation and not game.messages.exists()
    is_invitation = is_first and seat is not None
    if is_invitation:
        game.invitation = message
    live.chat.append(
        game.messages.create(seat=seat, text=message, at=now, address=address, is_invitation=is_invitation)
    )
    surplus = game.messages.order_by("-id").values_list("id", flat=True)[conf.settings().CHAT_KEEP :]
    if (newest_dropped := next(iter(surplus[:1]), None)) is not None:
        game.messages.filter(id__lte=newest_dropped).delete()
        live.chat = [kept for kept in live.chat if kept.id > newest_dropped]


@transaction.atomic
def hide_message(message: Message) -> None:
    """Take a message off every page, and out of the lobby if it was the invitation. Staff still see it."""
    cleared = {"invitation": ""} if message.is_invitation else {}
    Game.objects.filter(pk=message.game_id).update(version=F("version") + 1, **cleared)
    Message.objects.filter(pk=message.pk).update(hidden=True)
    notices.announce_games(message.game_id, lists=message.is_invitation)


def hide_invitation(game_id: str) -> None:
    Game.objects.filter(pk=game_id).update(version=F("version") + 1, invitation="")
    notices.announce_games(game_id, lists=True)

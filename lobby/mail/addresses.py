"""Adding, confirming and removing an account's address, and asking for mail to it."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core import checks
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone, translation

from lobby import conf
from lobby.core.rate_limits import RateLimit
from lobby.core.text import sha256_hex
from lobby.models import Game, MailSettings, Player, QueuedMail
from lobby.players.identity import user_of

CONFIRM_WITHIN = timedelta(days=1)
CONFIRMATIONS_BY_USER = RateLimit("confirmations by", "5/day", "100/hour")
CONFIRMATIONS_TO_MAILBOX = RateLimit("confirmations to", "3/day")
RESETS = RateLimit("resets", "3/hour; 6/day", "100/hour")


def is_enabled() -> bool:
    has_trusted_origin = bool(conf.settings().PUBLIC_URL) or "*" not in settings.ALLOWED_HOSTS
    return conf.settings().EMAIL and conf.settings().ACCOUNTS and has_trusted_origin


def check_origin(**kwargs: Any) -> list[checks.CheckMessage]:
    # Read Django's settings directly: `conf.settings()` raises for mistakes that another check reports.
    is_named = getattr(settings, "PARLOUR_PUBLIC_URL", "")
    if getattr(settings, "PARLOUR_EMAIL", False) and not is_named and "*" in settings.ALLOWED_HOSTS:
        message = "Email is off: with * in ALLOWED_HOSTS, a visitor could choose where its links lead."
        return [checks.Warning(message, hint="Set PARLOUR_PUBLIC_URL.", id="lobby.W020")]
    return []


def settings_of(user: Any) -> MailSettings | None:
    return MailSettings.objects.filter(user=user).first() if user and is_enabled() else None


def add(user: Any, email: str, *, origin: str, ip_address: str | None) -> None:
    """Queue a confirmation link to `email`. An address confirmed earlier stays in use until it is opened."""
    CONFIRMATIONS_BY_USER.hit(str(user.pk), ip_address)
    CONFIRMATIONS_TO_MAILBOX.hit(_mailbox(email))
    now = timezone.now()
    fields = {
        "unconfirmed": email,
        "unconfirmed_until": now + CONFIRM_WITHIN,
        "language": translation.get_language(),
        "origin": origin,
    }
    with transaction.atomic():
        recipient, _is_new = MailSettings.objects.update_or_create(user=user, defaults=fields)
        recipient.queued.filter(purpose=QueuedMail.Purpose.CONFIRMATION).delete()
        recipient.queued.create(purpose=QueuedMail.Purpose.CONFIRMATION, due=now)


def confirm(user: Any, email: str) -> bool:
    """Confirm the user's pending address, and return whether `email` is now their confirmed one.

    A repeated confirmation also returns True.
    """
    own = MailSettings.objects.filter(user=user)
    awaited = own.filter(unconfirmed=email, unconfirmed_until__gt=timezone.now())
    awaited.update(address=email, unconfirmed="", unconfirmed_until=None)
    return own.filter(address=email).exists()


def request_reset(email: str, ip_address: str | None, next_url: str = "") -> None:
    """Queue a password reset mail for each account that has confirmed this address.

    Nothing tells the caller whether there is such an account, not even the rate limit.
    """
    RESETS.hit(sha256_hex(email.casefold()), ip_address)
    for recipient in MailSettings.objects.filter(address__iexact=email):
        # A database may equate more than Python does, and each spelling would have a limit of its own.
        if recipient.address.casefold() == email.casefold():
            recipient.queued.create(purpose=QueuedMail.Purpose.RESET, next_url=next_url, due=timezone.now())


def on_time_running_out(game: Game, player: Player, seat: int, **signal: Any) -> None:
    recipient = settings_of(player.user_id)
    if recipient and recipient.address and recipient.wants_reminders:
        recipient.queued.create(
            purpose=QueuedMail.Purpose.REMINDER, game_id=game.pk, turn=game.turns[seat], due=timezone.now()
        )


def on_language_chosen(request: HttpRequest, language: str, **signal: Any) -> None:
    if is_enabled() and (user := user_of(request)):
        MailSettings.objects.filter(user=user).update(language=language)


def on_player_deleted(player: Player, **signal: Any) -> None:
    """Delete the account's email settings. The user may outlive the player, as a member of staff does."""
    if player.user_id:
        MailSettings.objects.filter(user=player.user_id).delete()


def on_data_exported(player: Player, **signal: Any) -> dict[str, Any]:
    rows = MailSettings.objects.filter(user=player.user_id) if player.user_id else MailSettings.objects.none()
    stored = rows.values("address", "unconfirmed", "wants_reminders", "wants_turn_mails", "language").first()
    return {"email": stored} if stored else {}


def purge_unconfirmed() -> None:
    """Delete the addresses that were not confirmed in time, since each may be a stranger's."""
    expired = MailSettings.objects.filter(unconfirmed_until__lte=timezone.now())
    expired.filter(address="").delete()
    expired.update(unconfirmed="", unconfirmed_until=None)


def _mailbox(email: str) -> str:
    """Return a key that is the same for all the spellings that large providers deliver to one mailbox."""
    local, _at, domain = email.casefold().rpartition("@")
    return sha256_hex(f"{local.partition('+')[0].replace('.', '')}@{domain}")

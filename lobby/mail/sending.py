"""Sending queued mail from the scheduler, so that no request or move waits for the mail server."""

import logging
from datetime import datetime, timedelta
from email.utils import make_msgid
from smtplib import SMTPRecipientsRefused
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import timezone

from lobby import conf
from lobby.core.clocks import MAX_SECONDS
from lobby.models import QueuedMail

from . import addresses, messages, smtp

logger = logging.getLogger(__name__)

#: Seconds from each attempt to the next, with the last repeated. The first is also how long a process has to
#: send a mail before another may claim it.
RETRY_AFTER = [120, 600, 1800]


def send_next() -> bool:
    """Send the mail that has been due longest. Return True if there may be more."""
    if not addresses.is_enabled():
        return False
    now = timezone.now()
    mail = QueuedMail.objects.filter(due__lte=now).select_related("recipient__user").order_by("due").first()
    if mail is None:
        return False
    row = QueuedMail.objects.filter(pk=mail.pk)
    if _has_expired(mail, now):
        row.delete()
        return True
    # Claiming schedules the retry, so a failure or a crash needs no further write.
    retry_at = now + timedelta(seconds=_pause_after(mail.attempts))
    if row.filter(attempts=mail.attempts).update(due=retry_at, attempts=mail.attempts + 1) and _send(mail):
        row.delete()
    return True


def _pause_after(attempt: int) -> int:
    return RETRY_AFTER[min(attempt, len(RETRY_AFTER) - 1)]


def _has_expired(mail: QueuedMail, now: datetime) -> bool:
    """Return whether a mail's link has expired, or the mail has been retried for too long.

    A mail about a game is also dropped when its turn ends: see `messages.compose`.
    """
    if mail.purpose == QueuedMail.Purpose.CONFIRMATION:
        return mail.recipient.unconfirmed_until is None or mail.recipient.unconfirmed_until <= now
    lasts = settings.PASSWORD_RESET_TIMEOUT if mail.purpose == QueuedMail.Purpose.RESET else MAX_SECONDS
    return sum(map(_pause_after, range(mail.attempts))) >= lasts


def _send(mail: QueuedMail) -> bool:
    """Try to send a mail, and return False if it should be tried again.

    The log must hold no address, so it leaves out the text of the mail server's replies.
    """
    try:
        if message := messages.compose(mail):
            _deliver(message, conf.settings().PUBLIC_URL or mail.recipient.origin)
    except SMTPRecipientsRefused as error:
        (code, _text), *_others = error.recipients.values()
        logger.warning("The mail server refused the recipient of a %s with %s", mail.purpose, code)
        return code >= 500
    except OSError as error:
        reason = getattr(error, "smtp_code", None) or error
        logger.warning("A %s mail was not sent: %s %s", mail.purpose, type(error).__name__, reason)
        return False
    return True


def _deliver(message: EmailMessage, site_url: str) -> None:
    """Send a message, with the site's name in the SMTP greeting and the Message-ID.

    Strict servers refuse a container's own host name.
    """
    name = smtp.mail_domain(urlsplit(site_url).hostname or "localhost")
    message.extra_headers["Message-ID"] = make_msgid(domain=name)
    smtp.default_backend(name).send_messages([message])

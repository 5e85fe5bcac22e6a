"""Accounts' email addresses, and the queue of mail to them."""

from django.conf import settings
from django.db import models
from django.db.models.functions import Upper
from django.utils.translation import gettext_lazy as _

from .ids import ID_LENGTH

NEXT_URL_LENGTH = 200


class MailSettings(models.Model):
    """A user's email address. It is not on the user, whose model may have none or an unconfirmed one."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="parlour_mail")
    #: The confirmed address, which is empty until there is one.
    address = models.EmailField(blank=True)
    #: A new address, which replaces `address` once it is confirmed.
    unconfirmed = models.EmailField(blank=True)
    unconfirmed_until = models.DateTimeField(null=True)
    wants_reminders = models.BooleanField(default=True)
    wants_turn_mails = models.BooleanField(default=False, db_default=False)
    language = models.CharField(max_length=20)
    #: The origin at which the user reached the site. Links use it, so that no stranger's Host header shapes
    #: one.
    origin = models.CharField(max_length=300)

    class Meta:
        verbose_name = verbose_name_plural = _("mail settings")
        default_permissions = ()
        indexes = [models.Index(Upper("address"), name="mail_address")]

    def __str__(self) -> str:
        return self.address or self.unconfirmed


class QueuedMail(models.Model):
    """A mail to send. Its text is written on sending, so the database holds no link into an account."""

    class Purpose(models.TextChoices):
        CONFIRMATION = "confirmation"
        RESET = "reset"
        REMINDER = "reminder"
        TURN = "turn"

    recipient = models.ForeignKey(MailSettings, models.CASCADE, related_name="queued")
    purpose = models.CharField(max_length=12, choices=Purpose)
    #: For a reminder or a turn: the game, and the turn that it is about.
    game_id = models.CharField(max_length=ID_LENGTH, blank=True)
    turn = models.PositiveIntegerField(null=True)
    #: For a reset: the page that its sender was going to.
    next_url = models.CharField(max_length=NEXT_URL_LENGTH, blank=True, db_default="")
    due = models.DateTimeField(db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.purpose} {self.pk}"

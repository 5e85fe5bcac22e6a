from django.db import models

from lobby.models import ID_LENGTH, Player

from .origins import LONGEST_ENDPOINT


class Subscription(models.Model):
    """One browser's address at its push service."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    #: Whoever knows the endpoint can ask for pushes to that browser, so it is never logged.
    endpoint = models.CharField(max_length=LONGEST_ENDPOINT, unique=True)
    p256dh = models.CharField(max_length=88)
    auth = models.CharField(max_length=24)
    language = models.CharField(max_length=20)
    #: The host name under which the browser reached the site.
    site_host = models.CharField(max_length=260)
    #: An account's `get_session_auth_hash`. When that changes, the browser has been signed out.
    session_auth_hash = models.CharField(max_length=128, blank=True)
    saved = models.DateTimeField()
    #: Nothing is sent before this time, which comes from the push service's last `Retry-After`.
    paused_until = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Subscription {self.pk}"


class Reason(models.TextChoices):
    CHALLENGE = "challenge"
    JOIN = "join"
    START = "start"
    MOVE = "move"
    LAST_MOVE = "last_move"
    TIME = "time"


class Push(models.Model):
    """A queued push. Its text is written when it is sent, and only if it is still true then."""

    # The key has no database constraint, so a browser that unsubscribes during a move cannot make it fail.
    subscription = models.ForeignKey(Subscription, models.CASCADE, related_name="+", db_constraint=False)
    game_id = models.CharField(max_length=ID_LENGTH)
    reason = models.CharField(max_length=9, choices=Reason)
    #: The recipient's seat, and that seat's turn when the push was queued. Both are None for a challenge.
    seat = models.PositiveSmallIntegerField(null=True)
    turn = models.PositiveIntegerField(null=True)
    due = models.DateTimeField(db_index=True)
    #: Whether, for this attempt, the server's processes have been asked if the player is looking at the game.
    has_asked = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.reason} in {self.game_id}"

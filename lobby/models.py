"""What is stored. Only `lobby.actions` writes to a game."""

import secrets
from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from .clocks import TimeControl
from .rules import Outcome

# Without look-alikes, for a link that is read aloud. 16 of these are 79 bits.
ID_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
ID_LENGTH = 16
NAME_LENGTH = 24
#: A request counts as being there for this long.
PRESENT_FOR = timedelta(minutes=1)


def new_id() -> str:
    return "".join(secrets.choice(ID_ALPHABET) for _place in range(ID_LENGTH))


def is_id(text: str) -> bool:
    return len(text) <= ID_LENGTH and text.isascii() and text.isalnum()


class Player(models.Model):
    """A guest, known by a session, or an API caller, known by a token."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    token_hash = models.CharField(max_length=64, null=True, unique=True, editable=False)  # noqa: DJ001
    created = models.DateTimeField(_("created"))
    last_request = models.DateTimeField(_("last request"))
    #: The last request or closed socket, moved on by any downtime since.
    last_seen = models.DateTimeField(_("last seen"), db_index=True)

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")

    def __str__(self) -> str:
        return self.name


class Status(models.TextChoices):
    OPEN = "open", _("open")
    ACTIVE = "active", _("active")
    FINISHED = "finished", _("finished")


UNFINISHED = (Status.OPEN, Status.ACTIVE)


class Opponent(models.TextChoices):
    ANYONE = "anyone", _("Anyone")
    INVITE = "invite", _("A friend")
    COMPUTER = "computer", _("The computer")


class Offer(models.TextChoices):
    DRAW = "draw", _("draw")
    TAKEBACK = "takeback", _("takeback")
    REMATCH = "rematch", _("rematch")


class Game(models.Model):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    kind = models.CharField(_("kind"), max_length=40)
    status = models.CharField(_("status"), max_length=8, choices=Status, default=Status.OPEN)
    version = models.PositiveIntegerField(default=1)
    created = models.DateTimeField(_("created"))
    creator = models.ForeignKey(Player, models.PROTECT, related_name="+", verbose_name=_("creator"))
    #: A hash of the request that created it, so that a repeat finds this game.
    request_key = models.CharField(max_length=64, blank=True)

    #: The options before the deal, so that a rematch can deal again. The kind's own table has the rest.
    asked_options = models.JSONField(default=dict)
    opponent = models.CharField(_("opponent"), max_length=8, choices=Opponent)
    level = models.CharField(_("level"), max_length=20, blank=True)
    watchable = models.BooleanField(_("watchable"), default=False)
    clock_seconds = models.PositiveIntegerField(null=True)
    clock_increment = models.PositiveIntegerField(null=True)
    #: A copy of the creator's first message, which outlives the trimming of the chat.
    invitation = models.TextField(_("invitation"), blank=True)

    #: The rules' answer, copied here for lists.
    to_act = models.JSONField(default=list)
    #: When the present wait began, and when it runs out. Downtime moves both on.
    since = models.DateTimeField()
    deadline = models.DateTimeField(null=True)
    computer_due = models.DateTimeField(null=True)

    offer = models.CharField(max_length=8, choices=Offer, blank=True)
    offer_id = models.PositiveIntegerField(null=True)
    offer_seat = models.PositiveSmallIntegerField(null=True)
    #: The next game's id. No foreign key, since either game may be deleted first.
    rematch = models.CharField(max_length=ID_LENGTH, blank=True)

    finished = models.DateTimeField(_("finished"), null=True)
    winner = models.PositiveSmallIntegerField(_("winner"), null=True)
    reason = models.CharField(_("reason"), max_length=40, blank=True)

    class Meta:
        verbose_name = _("game")
        verbose_name_plural = _("games")
        indexes = [
            models.Index(name="game_lists", fields=["status", "opponent", "-created"]),
            models.Index(name="game_created", fields=["created"]),
            models.Index(name="game_finished", fields=["finished"], condition=Q(finished__isnull=False)),
            models.Index(name="game_deadline", fields=["deadline"], condition=Q(deadline__isnull=False)),
            models.Index(
                name="game_computer_due", fields=["computer_due"], condition=Q(computer_due__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.id}"

    def get_absolute_url(self) -> str:
        return reverse(f"lobby:{self.kind}:game", args=[self.id])

    @property
    def time_control(self) -> TimeControl | None:
        return TimeControl(self.clock_seconds, self.clock_increment) if self.clock_seconds else None

    @property
    def outcome(self) -> Outcome | None:
        return Outcome(self.winner, self.reason) if self.status == Status.FINISHED else None


class GameOptions(models.Model):
    """The base of each kind's table of options. Give it one field for each option, of the same name."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="%(app_label)s_options")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.pk)


class Seat(models.Model):
    """A seat that is taken. An empty seat has no row, and the computer's has no player."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField(_("seat"))
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="seats")
    #: The network that it was taken from, for the cap on games. Cleared when the game ends.
    network = models.CharField(max_length=43, blank=True, db_index=True)
    turn = models.PositiveIntegerField(default=0)
    #: Seconds on the clock at the game's `since`.
    remaining = models.FloatField(null=True)
    offers_refused = models.PositiveSmallIntegerField(default=0)
    saw_result = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_player_a_seat", fields=["game", "number"]),
            models.CheckConstraint(name="two_seats", condition=Q(number__lte=1)),
        ]

    def __str__(self) -> str:
        return f"{self.game_id} seat {self.number}"


class Move(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveIntegerField()
    seat = models.PositiveSmallIntegerField()
    turn = models.PositiveIntegerField()
    #: Empty for a secret move, which its kind keeps.
    text = models.TextField(blank=True)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_move_at_a_time", fields=["game", "number"])]

    def __str__(self) -> str:
        return f"{self.game_id} move {self.number}"


class Message(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="messages", verbose_name=_("game"))
    #: Null for staff.
    seat = models.PositiveSmallIntegerField(_("seat"), null=True)
    text = models.TextField(_("text"))
    at = models.DateTimeField(_("sent"))
    address = models.GenericIPAddressField(_("address"), null=True, blank=True)
    hidden = models.BooleanField(_("hidden"), default=False)
    is_invitation = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("chat message")
        verbose_name_plural = _("chat messages")
        indexes = [models.Index(name="message_address", fields=["at"], condition=Q(address__isnull=False))]

    def __str__(self) -> str:
        return self.text


class Process(models.Model):
    """A server process that holds sockets. It is taken for dead when it stops renewing `seen`."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.id


class Attendance(models.Model):
    """A player has at least one socket open on a process."""

    process = models.ForeignKey(Process, models.CASCADE, db_index=False)
    player = models.ForeignKey(Player, models.CASCADE)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_attendance", fields=["process", "player"])]

    def __str__(self) -> str:
        return f"{self.player_id} on {self.process_id}"


class Heartbeat(models.Model):
    """One row, which every scheduler renews. A gap in it is downtime."""

    beat = models.DateTimeField()
    #: Any downtime before this has been given back to the games.
    settled = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.beat)


class Lock(models.Model):
    """A row to queue on, for a rule that spans games and so has no row of its own."""

    name = models.CharField(primary_key=True, max_length=40)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def take(cls, name: str) -> None:
        """Hold the lock until the end of the transaction."""
        cls.objects.select_for_update().get_or_create(name=name)

import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lobby import services
from lobby.games import Kind, kinds
from lobby.models import ID_LENGTH, ChatMode, Player, new_id
from lobby.models import NAME_LENGTH as PLAYER_NAME_LENGTH

from .scoring import MOST_DECIDERS, Format, is_level

NAME_LENGTH = 60
MESSAGE_LENGTH = 200
#: Without look-alikes, since it is read off a wall.
CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
CODE_LENGTH = 6
DEFAULT_PAUSE = 10
DEFAULT_NO_SHOW = 60
DEFAULT_MINUTES = 30
FORMATS = {
    Format.SWISS.value: _("Swiss"),
    Format.ARENA.value: _("Arena"),
    Format.ROUND_ROBIN.value: _("Round robin"),
    Format.KNOCKOUT.value: _("Knockout"),
}


def new_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _place in range(CODE_LENGTH))


class Status(models.TextChoices):
    OPEN = "open", _("Not started")
    RUNNING = "running", _("Under way")
    FINISHED = "finished", _("Finished")


class Seeding(models.TextChoices):
    """How a knockout's players are placed in its bracket."""

    RATING = "rating", _("By rating, and then by lot")
    RANDOM = "random", _("By lot")
    JOINED = "joined", _("In the order of joining")


class EndCause(models.TextChoices):
    """Why a tournament ended. Each label is the sentence that its pages show."""

    PLAYED = "played", _("All rounds have been played.")
    TIME_UP = "time_up", _("The time is up.")
    ORGANISER = "organiser", _("The organiser ended it.")
    STAFF = "staff", _("A moderator ended it.")
    FEW_PLAYERS = "few_players", _("Fewer than two players were ready.")
    NO_OPPONENTS = "no_opponents", _("No further round could be paired without a rematch.")
    NOT_RESUMED = "not_resumed", _("The organiser did not start the next round.")
    NO_ORGANISER = "no_organiser", _("Its organiser has left the site.")


class State(models.TextChoices):
    """Of an entry. Only the active are paired, and all but the last two can come back by joining."""

    ACTIVE = "active", _("playing")
    PAUSED = "paused", _("paused")
    ABSENT = "absent", _("absent")
    WITHDRAWN = "withdrawn", _("withdrawn")
    REMOVED = "removed", _("removed")
    ELIMINATED = "eliminated", _("eliminated")


GONE = (State.WITHDRAWN, State.REMOVED)


class Terms(models.Model):
    """What is chosen in creating a tournament. `actions.creating.validate` checks it."""

    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    kind = models.CharField(_("kind"), max_length=40)
    options = models.JSONField(_("options"), default=dict, blank=True)
    format = models.CharField(_("format"), max_length=11, choices=FORMATS)
    clock_seconds = models.PositiveIntegerField(_("seconds on the clock"))
    clock_increment = models.PositiveIntegerField(
        _("seconds added a move"),
        null=True,
        blank=True,
        help_text=_("Leave it empty to make the clock a limit for each move."),
    )
    #: Without a number, it is chosen at the first round from the size of the field.
    rounds = models.PositiveSmallIntegerField(_("rounds"), null=True, blank=True)
    minutes = models.PositiveSmallIntegerField(_("minutes"), null=True, blank=True)
    games = models.PositiveSmallIntegerField(_("games in each pairing"), null=True, blank=True)
    #: Empty in any format but a knockout.
    seeding = models.CharField(_("seeding"), max_length=6, choices=Seeding, blank=True)
    #: Without a number, each round waits for the organiser.
    pause = models.PositiveIntegerField(_("seconds between rounds"), null=True, default=DEFAULT_PAUSE)
    no_show = models.PositiveIntegerField(_("seconds for the first move"), default=DEFAULT_NO_SHOW)
    listed = models.BooleanField(_("listed"), default=False)
    rated = models.BooleanField(_("rated"), default=False)
    chat = models.CharField(_("Chat"), max_length=7, choices=ChatMode, default=ChatMode.FREE, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        # The name is empty once it has been erased.
        return self.name or gettext("Tournament")

    @property
    def time_control(self) -> services.TimeControl:
        return services.TimeControl(self.clock_seconds, self.clock_increment)

    @property
    def game_kind(self) -> Kind:
        return kinds[self.kind]

    @property
    def is_arena(self) -> bool:
        return self.format == Format.ARENA

    @property
    def is_knockout(self) -> bool:
        return self.format == Format.KNOCKOUT

    def needs_another_game(self, results: Sequence[str]) -> bool:
        """Return whether a pairing with these results goes on. In a knockout, a level one does."""
        deciders = MOST_DECIDERS if self.is_knockout and is_level(results) else 0
        return len(results) < (self.games or 1) + deciders

    def copy_terms(self) -> "Tournament":
        """An unsaved tournament on the same terms."""
        return Tournament(**{field.name: getattr(self, field.name) for field in Terms._meta.fields})


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def playable(self) -> Self:
        """Without those of a kind that is no longer installed."""
        return self.filter(kind__in=list(kinds))

    def unfinished(self) -> Self:
        return self.filter(status__in=[Status.OPEN, Status.RUNNING])


class Tournament(Terms):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    code = models.CharField(_("code"), max_length=CODE_LENGTH, unique=True, default=new_code)
    #: None for one that staff scheduled, and once the organiser has been erased.
    organiser = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="+", verbose_name=_("organiser")
    )
    #: Those who have opened the private link, such as the organiser's other devices.
    co_organisers = models.ManyToManyField(Player, related_name="+")
    #: The secret in the private link.
    key = models.CharField(max_length=ID_LENGTH, default=new_id)
    message = models.CharField(_("message"), max_length=MESSAGE_LENGTH, blank=True)
    message_author = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    successor = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    status = models.CharField(_("status"), max_length=8, choices=Status, default=Status.OPEN)
    created = models.DateTimeField(_("created"))
    #: When it is to start and, once it has, when it did.
    starts = models.DateTimeField(_("start"), null=True)
    #: When an arena's time is up.
    ends = models.DateTimeField(null=True)
    finished = models.DateTimeField(_("finished"), null=True)
    #: Empty until it ends, and for one that ended before causes were stored.
    end_cause = models.CharField(max_length=12, choices=EndCause, blank=True)
    #: In an arena, each batch of pairings is a round.
    round = models.PositiveIntegerField(default=0)
    #: The number of the last round, once the first has been paired. None in an arena.
    last_round = models.PositiveSmallIntegerField(null=True)
    round_started = models.DateTimeField(null=True)
    #: Set between rounds, as is `next_round_at` unless the next one waits for the organiser.
    round_ended = models.DateTimeField(null=True)
    next_round_at = models.DateTimeField(null=True)
    is_held = models.BooleanField(default=False)
    #: Whether the players who are ready for a Swiss round cannot be paired without a rematch.
    lacks_opponents = models.BooleanField(default=False)
    #: False for one that finished before unplayed rounds counted in tie-breaks, so that it keeps its places.
    has_fide_tiebreaks = models.BooleanField(default=True)
    #: Goes up with whatever would outdate pairings that are being worked out.
    version = models.PositiveIntegerField(default=0)
    #: When the scheduler next looks at it.
    due = models.DateTimeField(null=True)

    objects = TournamentQuerySet.as_manager()

    class Meta:
        verbose_name = _("tournament")
        verbose_name_plural = _("tournaments")
        default_permissions = ()
        indexes = [
            models.Index(name="tournament_due", fields=["due"], condition=Q(due__isnull=False)),
            models.Index(name="tournament_lists", fields=["status", "listed"]),
        ]

    def get_absolute_url(self) -> str:
        return reverse("lobby:tournaments:tournament", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.status == Status.OPEN

    @property
    def is_running(self) -> bool:
        return self.status == Status.RUNNING

    @property
    def is_finished(self) -> bool:
        return self.status == Status.FINISHED

    @property
    def is_cancelled(self) -> bool:
        """Whether it ended before anyone was paired."""
        return self.is_finished and not self.round

    @property
    def takes_newcomers(self) -> bool:
        return not self.is_finished and not (
            self.format in {Format.ROUND_ROBIN, Format.KNOCKOUT} and self.round
        )

    @property
    def fewest_ready(self) -> int:
        """The players who must be ready for the next round. A knockout goes on by forfeits."""
        return 1 if self.is_knockout and self.round else 2

    @property
    def is_between_rounds(self) -> bool:
        return self.is_running and self.round_ended is not None and self.round != self.last_round

    def is_out_of_time(self, moment: datetime) -> bool:
        return self.ends is not None and self.ends < moment


class Entry(models.Model):
    """A player's place in a tournament."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries", db_index=False)
    #: None for the computer, which has a `level`, and for a player who has been erased.
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    level = models.CharField(max_length=20, blank=True)
    #: The player's name when they joined. After that, only an organiser or a moderator changes it.
    name = models.CharField(max_length=PLAYER_NAME_LENGTH, blank=True)
    #: Whether an organiser chose the name, which then carries over to their later tournaments.
    is_renamed = models.BooleanField(default=False)
    #: Whether the player has seen that the tournament is over for them, so that its notice can go.
    is_dismissed = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    #: The game that they are playing now, copied here so that a page's notices take one query.
    game_id = models.CharField(max_length=ID_LENGTH, blank=True)
    #: In a knockout, from 1. It is set when the first round is paired.
    seed = models.PositiveSmallIntegerField(null=True)
    #: Stored at the finish, for profiles.
    rank = models.PositiveSmallIntegerField(null=True)
    points = models.FloatField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="one_entry", fields=["tournament", "player"])]

    def __str__(self) -> str:
        if self.player:
            return self.name or self.player.name
        return gettext("Computer") if self.level else gettext("Deleted player")

    @property
    def public_id(self) -> str:
        """How the API names the entrant."""
        return self.player_id or ("computer" if self.level else f"deleted-{self.pk}")

    @property
    def is_active(self) -> bool:
        return self.state == State.ACTIVE


class Pairing(models.Model):
    """Two entrants' games, or a bye. `first` has seat 0 in the first game."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="pairings", db_index=False)
    round = models.PositiveIntegerField()
    first = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    second = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    #: Gives both games the same deal. No player sees it.
    seed = models.CharField(max_length=ID_LENGTH, default=new_id)
    #: No foreign keys, since a result outlives its game.
    game_ids = models.JSONField(default=list)
    #: The one of them that is under way.
    game_id = models.CharField(max_length=ID_LENGTH, null=True, unique=True)  # noqa: DJ001
    #: A `Result` for each game. Forfeited games, which were never started, come last.
    results = models.JSONField(default=list)
    #: What `results` were before the organiser corrected them.
    original_results = models.JSONField(null=True)
    #: Whether the first game ended because a player never made their first move.
    is_missed = models.BooleanField(default=False)
    next_game_at = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="paired_once", fields=["tournament", "round", "first"])]

    def __str__(self) -> str:
        return f"{self.first} – {self.second}"

    @property
    def is_corrected(self) -> bool:
        return self.original_results is not None

    @property
    def is_forfeit(self) -> bool:
        """Whether two were paired and have results, though no game between them was played."""
        is_unplayed = len(self.game_ids) <= self.is_missed
        return bool(self.second_id and self.results) and is_unplayed and not self.is_corrected

    @property
    def is_half_played(self) -> bool:
        """Whether it is under way, and already has a result."""
        return bool(self.results) and not self.finished

    def is_forfeited(self, game_number: int) -> bool:
        """Whether the result of that game, counted from 0, was given because a player was not there."""
        is_unplayed = game_number >= len(self.game_ids) or (self.is_missed and not game_number)
        has_result = self.second_id is not None and game_number < len(self.results)
        return has_result and is_unplayed and not self.is_corrected

    def is_uncounted(self, game_number: int) -> bool:
        """Whether that game began, but the tournament ended without counting it."""
        return self.finished is not None and len(self.results) <= game_number < len(self.game_ids)

    def seats(self, game_number: int) -> list[Entry]:
        """The entries by seat in that game, counted from 0."""
        assert self.second
        return [self.second, self.first] if game_number % 2 else [self.first, self.second]


class Ruling(models.Model):
    """The public record of something that an organiser did, and that can change the places."""

    class Action(models.TextChoices):
        REMOVE = "remove", _("The organiser removed a player.")
        READMIT = "readmit", _("The organiser let a player back in.")
        CORRECT = "correct", _("The organiser corrected a result.")
        END = "end", _("The organiser ended the tournament early.")

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="rulings")
    action = models.CharField(max_length=7, choices=Action)
    #: Who was removed or let back in, or what was corrected.
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    pairing = models.ForeignKey(Pairing, models.CASCADE, null=True, related_name="+")
    #: The entry of an organiser who was playing, and so had a place at stake.
    organiser_entry = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.get_action_display())


class Schedule(Terms):
    """A tournament that staff have set to recur."""

    next_start = models.DateTimeField(_("next start"))
    every_days = models.PositiveSmallIntegerField(_("days between tournaments"), default=7)
    time_zone = models.CharField(
        _("time zone"),
        max_length=64,
        default="UTC",
        help_text=_("The start keeps its time of day in this zone, such as Europe/Bratislava."),
    )
    #: When the next one is created, and opens for joining.
    opens = models.DateTimeField(null=True, editable=False, db_index=True)

    class Meta:
        verbose_name = _("recurring tournament")
        verbose_name_plural = _("recurring tournaments")

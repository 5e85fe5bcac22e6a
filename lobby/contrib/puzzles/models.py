from django.db import models

from lobby.models import Player

FIRST_RATING = 1000


class Rating(models.Model):
    """A player's puzzle rating in one kind."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=40)
    value = models.IntegerField(default=FIRST_RATING)
    #: How many puzzles it rests on.
    count = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="one_puzzle_rating", fields=["player", "kind"])]

    def __str__(self) -> str:
        return f"{self.player_id} in {self.kind}"


class Attempt(models.Model):
    """What a player has done with a puzzle. Their first solution, wrong move or hint makes it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=40)
    #: The puzzle's id within its kind. For a mistake, the index of the move.
    puzzle = models.CharField(max_length=60)
    #: For a mistake: its game. No foreign key, so that deleting a game costs no query here.
    game_id = models.CharField(max_length=40, blank=True)
    created = models.DateTimeField()
    is_solved = models.BooleanField(default=False)
    rating_change = models.IntegerField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="one_puzzle_attempt", fields=["player", "kind", "game_id", "puzzle"])
        ]

    def __str__(self) -> str:
        return f"{self.player_id} at {self.kind} {self.puzzle}"


class DailyResult(models.Model):
    """A player's progress with one kind's challenge of one day."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField(db_index=True)
    kind = models.CharField(max_length=40)
    #: The moves so far. In a puzzle they are the sound ones, with their replies.
    moves = models.JSONField(default=list)
    #: In a puzzle: the wrong moves, and whether a hint was taken or the solution shown.
    misses = models.PositiveIntegerField(default=0)
    had_hint = models.BooleanField(default=False)
    gave_up = models.BooleanField(default=False)
    #: Once it is finished: the days in a row, up to this one, on which the player finished a challenge.
    streak = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="one_daily_result", fields=["player", "day", "kind"])]

    def __str__(self) -> str:
        return f"{self.player_id} in {self.kind} on {self.day}"

    @property
    def is_finished(self) -> bool:
        return self.streak > 0


class Deal(models.Model):
    """The secret of one day's hunt. The day's first move deals it."""

    day = models.DateField()
    kind = models.CharField(max_length=40)
    secret = models.TextField()
    #: The computer's number of moves, once someone has finished.
    par = models.PositiveIntegerField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="one_daily_deal", fields=["day", "kind"])]

    def __str__(self) -> str:
        return f"{self.kind} on {self.day}"

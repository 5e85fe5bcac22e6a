from django.db import models

from .internal import InternalModel
from .players import Player


class StoredNotice(InternalModel):
    """Something that happened while a player may have been away. Pages show it until it is dismissed."""

    class Reason(models.TextChoices):
        NAME_RESET = "name_reset"
        CHALLENGE_ENDED = "challenge_ended"

    player = models.ForeignKey(Player, models.CASCADE, related_name="stored_notices")
    reason = models.CharField(max_length=20, choices=Reason)
    #: The other player whom it names, if any.
    about = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField(db_index=True)

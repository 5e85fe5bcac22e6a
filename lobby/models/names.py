from django.db import models

from .internal import InternalModel
from .players import Player


class ForbiddenName(InternalModel):
    """A name that a moderator took from a player, who may not take it again."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="forbidden_names")
    #: The name as `lobby.players.names.name_key` reduces it.
    name_key = models.CharField(max_length=100)

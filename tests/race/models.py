from django.db import models

from lobby.models import GameOptions


class RaceOptions(GameOptions):
    goal = models.PositiveSmallIntegerField()

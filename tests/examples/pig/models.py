from django.db import models

from lobby.models import GameOptions


class PigOptions(GameOptions):
    goal = models.PositiveSmallIntegerField()

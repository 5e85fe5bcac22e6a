from django.db import models

from lobby.models import GameOptions


class ConnectFourOptions(GameOptions):
    rows = models.PositiveSmallIntegerField()

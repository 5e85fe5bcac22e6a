from django.db import models
from django.utils.translation import gettext_lazy as _

from lobby.models import GameOptions


class NimOptions(GameOptions):
    piles = models.JSONField(_("piles"))
    max_take = models.PositiveSmallIntegerField(_("most in one move"))
    last_stone = models.CharField(_("last stone"), max_length=12)

    class Meta:
        verbose_name = verbose_name_plural = _("Nim options")

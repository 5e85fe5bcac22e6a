from django.db import models
from django.utils.translation import gettext_lazy as _

from lobby.models import GameOptions


class GomokuOptions(GameOptions):
    size = models.PositiveSmallIntegerField(_("size"))
    line = models.PositiveSmallIntegerField(_("line"))
    rule = models.CharField(_("rule"), max_length=12)
    opening = models.CharField(_("opening"), max_length=12)

    class Meta:
        verbose_name = verbose_name_plural = _("Gomoku options")

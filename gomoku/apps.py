from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class GomokuConfig(AppConfig):
    name = "gomoku"
    verbose_name = _("Gomoku")
    default_auto_field = "django.db.models.BigAutoField"

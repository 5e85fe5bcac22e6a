from django.apps import AppConfig
from django.core import checks
from django.utils.translation import gettext_lazy as _

from .checks import check_engine


class GomokuConfig(AppConfig):
    name = "gomoku"
    verbose_name = _("Gomoku")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        checks.register(check_engine)

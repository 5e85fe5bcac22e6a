from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class NimConfig(AppConfig):
    name = "nim"
    verbose_name = _("Nim")
    default_auto_field = "django.db.models.BigAutoField"

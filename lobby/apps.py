from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.core import checks
from django.core.signals import setting_changed
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _

from . import conf


class LobbyConfig(AppConfig):
    name = "lobby"
    verbose_name = _("Lobby")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from . import guests, moderators
        from .checks import check_kinds, check_site

        autodiscover_modules("game")
        checks.register(check_kinds)
        checks.register(check_site)
        setting_changed.connect(conf.forget)
        user_logged_in.connect(guests.on_sign_in)
        user_logged_out.connect(guests.on_sign_out)
        post_migrate.connect(moderators.create_group, sender=self)

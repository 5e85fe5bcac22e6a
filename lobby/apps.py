from django.apps import AppConfig
from django.conf import settings
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.core import checks
from django.core.signals import setting_changed
from django.db.models.signals import post_migrate, post_save, pre_delete, pre_save
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _

from lobby import conf, signals


class LobbyConfig(AppConfig):
    name = "lobby"
    verbose_name = _("Lobby")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from lobby.actions import sessions, users
        from lobby.checks import check_kinds, check_site
        from lobby.mail import addresses, turns
        from lobby.moderation import groups

        autodiscover_modules("game")
        autodiscover_modules("extension")
        checks.register(check_kinds)
        checks.register(check_site)
        checks.register(addresses.check_origin)
        setting_changed.connect(conf.clear_cache)
        user_logged_in.connect(sessions.on_sign_in)
        user_logged_out.connect(sessions.on_sign_out)
        pre_save.connect(users.before_save, settings.AUTH_USER_MODEL)
        post_save.connect(users.after_save, settings.AUTH_USER_MODEL)
        pre_delete.connect(users.before_delete, settings.AUTH_USER_MODEL)
        signals.time_running_out.connect(addresses.on_time_running_out)
        signals.game_started.connect(turns.on_game_started)
        signals.move_made.connect(turns.on_move_made)
        signals.language_chosen.connect(addresses.on_language_chosen)
        signals.player_deleted.connect(addresses.on_player_deleted)
        signals.data_exported.connect(addresses.on_data_exported)
        post_migrate.connect(groups.create_group, sender=self)

"""Receivers that follow a change to a user, whether the site, the admin or a command made it."""

from collections.abc import Collection
from typing import Any

from lobby.models import Player

from .accounts import erase_player
from .moderation import publish_moderation


def before_save(instance: Any, update_fields: Collection[str] | None, raw: bool, **signal: Any) -> None:
    """Receive `pre_save`, and note whether saving the user ends their sessions."""
    may_change = update_fields is None or not {"password", "is_active"}.isdisjoint(update_fields)
    if may_change and not (raw or instance._state.adding):
        stored = type(instance)._default_manager.filter(pk=instance.pk).first()
        if stored and (stored.password, stored.is_active) != (instance.password, instance.is_active):
            instance._parlour_ends_sessions = True


def after_save(instance: Any, **signal: Any) -> None:
    """Receive `post_save`, and have every process close the sockets of the sessions that have ended."""
    if vars(instance).pop("_parlour_ends_sessions", False):
        publish_moderation()


def before_delete(instance: Any, **signal: Any) -> None:
    """Receive `pre_delete`, and erase the user's player as if they had asked for it."""
    if player := Player.objects.filter(user=instance).first():
        erase_player(player)
        publish_moderation()

"""The names that a host site gives its members, through PARLOUR_PLAYER_NAME."""

from typing import Any

from django.utils.module_loading import import_string

from lobby import conf
from lobby.core import text
from lobby.models import NAME_LENGTH

from .names import DELETED_NAME, is_blank, name_key, poses_as_authority


def member_name(user: Any) -> str:
    """Return the name that this user must play under, or "" if they choose their own as a guest does."""
    hook = conf.settings().PLAYER_NAME
    if not (hook and user):
        return ""
    name = text.shortened(str(import_string(hook)(user) or ""), NAME_LENGTH)
    # Members can usually edit the fields that a host makes the name from.
    is_reserved = poses_as_authority(name) or name_key(name) == name_key(DELETED_NAME)
    return "" if is_blank(name) or is_reserved else name

"""The Moderators group, which gives staff the permissions to moderate."""

from typing import Any

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.db import router

GROUP = "Moderators"
#: The group's permissions. `view_address` is left out, since a moderator can ban an address without seeing
#: it.
PERMISSIONS = """
    view_game delete_game decide_game view_message hide_message view_player sanction_player
    view_report close_report view_sanction view_decision view_switches change_switches
"""


def create_group(app_config: AppConfig, using: str, **signal: Any) -> None:
    """Create the Moderators group after `migrate`. An existing group keeps the permissions that it has."""
    if "apps" in signal and not {"auth", "lobby"} <= {app.label for app in signal["apps"].get_app_configs()}:
        return
    if not all(router.allow_migrate_model(using, model) for model in (Group, Permission, ContentType)):
        return
    create_permissions(app_config, using=using, verbosity=0)
    group, is_new = Group.objects.using(using).get_or_create(name=GROUP)
    if is_new:
        ours = Permission.objects.using(using).filter(content_type__app_label="lobby")
        # Write the rows directly, since `group.permissions` would ask the router which database to use.
        grant = Group.permissions.through
        grant.objects.using(using).bulk_create(
            grant(group_id=group.pk, permission_id=permission.pk)
            for permission in ours.filter(codename__in=PERMISSIONS.split())
        )

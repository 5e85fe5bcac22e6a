"""Saved analyses follow their player through a merge, an erasure and a download of their data."""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from lobby import signals
from lobby.analysis import Node
from lobby.models import Player

from .models import Analysis
from .topics import AccessTopic


@receiver(signals.player_merged)
def merge(guest: Player, account: Player, **kwargs: Any) -> None:
    Analysis.objects.filter(player=guest).update(player=account)


@receiver(signals.player_deleted)
def erase(player: Player, **kwargs: Any) -> None:
    Analysis.objects.filter(player=player).delete()


@receiver(post_delete, sender=Analysis)
def reload_pages(instance: Analysis, **kwargs: Any) -> None:
    AccessTopic.publish(instance.pk)


@receiver(signals.data_exported)
def export(player: Player, **kwargs: Any) -> dict[str, Any]:
    return {
        "analyses": [
            {
                "id": it.pk,
                "name": it.name,
                "kind": it.kind,
                "options": it.options,
                "nodes": [Node(*node)._asdict() for node in it.nodes],
                "shared": it.is_shared,
                "saved": it.updated.isoformat(),
            }
            for it in Analysis.objects.filter(player=player).order_by("updated")
        ]
    }

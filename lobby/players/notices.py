"""The query for a player's stored notices, which every page runs."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet

from lobby.core.prepared import prepared
from lobby.models import StoredNotice

KEEP_NOTICES = timedelta(days=30)
#: How many notices a page shows. Older ones appear as these are dismissed.
NOTICES_SHOWN = 2


@prepared
def latest_notices(player_id: str) -> QuerySet[StoredNotice, Any]:
    """Return the id and reason of each of a player's newest notices, and the name of whom it is about."""
    notices = StoredNotice.objects.filter(player=player_id).order_by("-pk")
    return notices.values_list("pk", "reason", "about__name")[:NOTICES_SHOWN]

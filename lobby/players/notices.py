"""Reading a player's stored notices. Every page does this."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet

from lobby.core.prepared import prepared
from lobby.models import StoredNotice

KEEP_NOTICES = timedelta(days=30)
#: Older ones appear as these are dismissed.
NOTICES_SHOWN = 2


@prepared
def latest_notices(player_id: str) -> QuerySet[StoredNotice, Any]:
    """Return the id and the reason of each notice, and the name of the player whom it is about."""
    notices = StoredNotice.objects.filter(player=player_id).order_by("-pk")
    return notices.values_list("pk", "reason", "about__name")[:NOTICES_SHOWN]

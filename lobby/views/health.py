from django.db import DatabaseError, InterfaceError, transaction
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from .. import downtime
from ..models import Lock
from ..refusals import RETRY_AFTER


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """200 when a move could be stored now, and some scheduler is running."""
    found = {"database": "unavailable", "scheduler": "unknown"}
    try:
        with transaction.atomic():
            # A real write, since a database that is locked or full can still be read.
            Lock.take("health")
            Lock.objects.filter(name="health").delete()
        found = {"database": "ok", "scheduler": "ok" if downtime.is_beating() else "stopped"}
    except (DatabaseError, InterfaceError):
        pass
    if set(found.values()) == {"ok"}:
        return JsonResponse(found)
    return JsonResponse(found, status=503, headers={"Retry-After": str(RETRY_AFTER)})

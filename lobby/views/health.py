from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError, connection, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from lobby import conf
from lobby.actions import quotas
from lobby.core.metrics import registry
from lobby.core.refusals import RETRY_AFTER
from lobby.models import Lock
from lobby.play import downtime

#: The seconds that the probe may take. To a player, a database that takes longer is unavailable.
TIMEOUT = 3
UNAVAILABLE = {"database": "unavailable", "scheduler": "unknown"}

# The probe has a thread of its own, so that the answer comes in time whatever the database does.
_prober = ThreadPoolExecutor(1, "parlour-health")


@login_not_required
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Answer 200 if a game could be started and a move stored now, and some scheduler is running."""
    probe = _prober.submit(_probe)
    try:
        found = probe.result(TIMEOUT)
    except (TimeoutError, DatabaseError, InterfaceError):
        probe.cancel()
        found = UNAVAILABLE
    if set(found.values()) == {"ok"}:
        return JsonResponse(found)
    return JsonResponse(found, status=503, headers={"Retry-After": str(RETRY_AFTER)})


def _probe() -> dict[str, str]:
    try:
        with transaction.atomic():
            # Take the lock that new games need, and write a row, since a locked or full database can be read.
            quotas.lock_quotas()
            Lock.take("health")
            Lock.objects.filter(name="health").delete()
        return {"database": "ok", "scheduler": "ok" if downtime.is_beating() else "stopped"}
    finally:
        connection.close()


@login_not_required
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    """Serve this process's metrics to a caller who has PARLOUR_METRICS_TOKEN, or 404 if that is unset."""
    token = conf.settings().METRICS_TOKEN
    if not token:
        return HttpResponse(status=404)
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)

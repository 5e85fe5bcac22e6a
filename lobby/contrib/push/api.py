from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Router, Schema

from lobby.api import REFUSALS, Call

from . import keys, subscriptions
from .models import Subscription
from .subscriptions import SubscriptionJson

router = Router()


class PushKeyJson(Schema):
    key: str


class EndpointJson(Schema):
    endpoint: str


@router.get("push/key", response={200: PushKeyJson, **REFUSALS}, auth=None)
def push_key(request: HttpRequest) -> HttpResponse:
    """Return the site's public key, which a browser passes to `PushManager.subscribe`."""
    return JsonResponse({"key": keys.public_key()})


@router.post("push/subscriptions", response={201: EndpointJson, **REFUSALS})
def subscribe(request: Call, body: SubscriptionJson) -> HttpResponse:
    """Save a browser's subscription for the caller. Its pushes will be in the language of this request."""
    subscriptions.save(request, request.auth, body)
    return JsonResponse({"endpoint": body.endpoint}, status=201)


@router.delete("push/subscriptions", response={204: None, **REFUSALS})
def unsubscribe(request: Call, body: EndpointJson) -> HttpResponse:
    Subscription.objects.filter(player=request.auth, endpoint=body.endpoint).delete()
    return HttpResponse(status=204)

"""The view that push.js calls. The script has a session but no token, so it cannot use the API."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from pydantic import ValidationError

from lobby import services
from lobby.rules import Refusal
from lobby.views import PageView

from . import keys, subscriptions
from .subscriptions import SESSION_KEY, SubscriptionJson


class SubscriptionView(PageView):
    open_to_banned = True

    def get(self, request: HttpRequest) -> HttpResponse:
        """Return the public key. The API's call for it needs a token on a site for members."""
        return JsonResponse({"key": keys.public_key()})

    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            given = SubscriptionJson.model_validate_json(request.POST.get("subscription", ""))
            # Validate first, so that a bad subscription creates no guest.
            subscriptions.validate(given)
            subscriptions.save(request, self.get_or_create_player(), given)
        except ValidationError:
            return HttpResponse(status=400)
        except Refusal as refusal:
            return JsonResponse({"message": services.message_of(refusal)}, status=422)
        subscriptions.of_session(request).exclude(endpoint=given.endpoint).delete()
        request.session[SESSION_KEY] = given.endpoint
        return HttpResponse(status=204)

    def delete(self, request: HttpRequest) -> HttpResponse:
        subscriptions.of_session(request).delete()
        request.session.pop(SESSION_KEY, None)
        return HttpResponse(status=204)

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from lobby.views import health

MONITORING_VIEWS = {"/healthz": health.health, "/metrics": health.metrics}


class MonitoringMiddleware(MiddlewareMixin):
    """Answers `/healthz` and `/metrics` before ALLOWED_HOSTS and the redirect to HTTPS apply.

    Monitors reach each process by its own address, over plain HTTP.
    """

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        view = MONITORING_VIEWS.get(request.path_info)
        return view(request) if view else None


class SecureCookiesMiddleware(MiddlewareMixin):
    """Marks every cookie that is set over HTTPS as secure, even on a site without `PARLOUR_HTTPS`."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.cookies and request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

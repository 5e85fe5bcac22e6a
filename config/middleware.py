from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from lobby.views import health

MONITORING_VIEWS = {"/healthz": health.health, "/metrics": health.metrics}


class MonitoringMiddleware(MiddlewareMixin):
    """Answers monitors before ALLOWED_HOSTS and HTTPS apply, since they ask a process by its own address."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        view = MONITORING_VIEWS.get(request.path_info)
        return view(request) if view else None


class SecureCookiesMiddleware(MiddlewareMixin):
    """Keeps a cookie that was set over HTTPS off plain HTTP, also on a site without `PARLOUR_HTTPS`."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.cookies and request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

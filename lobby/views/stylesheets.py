from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control

from lobby.rendering import embedding

YEAR = 365 * 24 * 3600


@login_not_required
@cache_control(public=True, max_age=YEAR, immutable=True)
def scoped_stylesheet(request: HttpRequest, name: str) -> HttpResponse:
    """Serve a stylesheet scoped for a host's page. Its link has a digest, so it can be cached for good."""
    try:
        return HttpResponse(embedding.scoped_stylesheet(name), content_type="text/css; charset=utf-8")
    except KeyError:
        raise Http404 from None

"""Every page and the API, those of the installed kinds included. Include it under any prefix."""

from django.urls import include, path

from . import api, views
from .games import kinds

app_name = "lobby"
urlpatterns = [
    path("", views.HomeView.as_view(), name="home"),
    path("me/", views.NameView.as_view(), name="name"),
    path("healthz", views.health, name="health"),
    path("api/v1/", api.urls),
    *(path(f"{name}/", include(f"{kind.module}.urls", namespace=name)) for name, kind in kinds.items()),
]

from django.urls import path

from . import views

app_name = "race"
urlpatterns = [
    path("", views.KindView.as_view(), name="new"),
    path("<game_id>/", views.GameView.as_view(), name="game"),
]

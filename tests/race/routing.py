from lobby.routing import game_socket

from .consumers import RaceConsumer

websocket_urlpatterns = [game_socket(RaceConsumer)]

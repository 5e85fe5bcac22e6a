from lobby.routing import game_socket

from .consumers import NimConsumer

websocket_urlpatterns = [game_socket(NimConsumer)]

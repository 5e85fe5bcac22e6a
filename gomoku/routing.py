from lobby.routing import game_socket

from .consumers import GomokuConsumer

websocket_urlpatterns = [game_socket(GomokuConsumer)]

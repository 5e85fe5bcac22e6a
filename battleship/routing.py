from lobby.routing import game_socket

from .consumers import BattleshipConsumer

websocket_urlpatterns = [game_socket(BattleshipConsumer)]

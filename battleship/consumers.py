from lobby.consumers import GameConsumer


class BattleshipConsumer(GameConsumer):
    kind_name = "battleship"

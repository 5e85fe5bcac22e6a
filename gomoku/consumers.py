from lobby.consumers import GameConsumer


class GomokuConsumer(GameConsumer):
    kind_name = "gomoku"

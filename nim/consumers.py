from lobby.consumers import GameConsumer


class NimConsumer(GameConsumer):
    kind_name = "nim"

from lobby.consumers import GameConsumer


class RaceConsumer(GameConsumer):
    kind_name = "race"

from .game import GameConsumer
from .lobby import LobbyConsumer

__all__ = ["GameConsumer", "LobbyConsumer"]

from .creating import KindView
from .game import GameView
from .health import health
from .home import HomeView, NameView

__all__ = ["GameView", "HomeView", "KindView", "NameView", "health"]

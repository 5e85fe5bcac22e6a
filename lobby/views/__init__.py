from .accounts import limiting_sign_ins
from .creating import KindView
from .game import GameView

__all__ = ["GameView", "KindView", "limiting_sign_ins"]

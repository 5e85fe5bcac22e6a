from .accounts import limiting_sign_ins
from .base import PageView
from .clock_form import ClockForm
from .creating import KindView
from .game import GameView

__all__ = ["ClockForm", "GameView", "KindView", "PageView", "limiting_sign_ins"]

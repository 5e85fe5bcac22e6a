"""Every write, as a named function. Pages, sockets, the API, admin and commands are thin callers.

Each runs in one transaction, raises `Refusal` without having changed anything, and announces its change
after the commit.
"""

from .chat import hide_message, say
from .creating import Terms, create_game, join
from .dispatch import perform
from .endings import abort, cancel, claim, delete_games, resign
from .moves import play
from .offers import answer_offer, make_offer
from .players import create_player, rename

__all__ = [
    "Terms",
    "abort",
    "answer_offer",
    "cancel",
    "claim",
    "create_game",
    "create_player",
    "delete_games",
    "hide_message",
    "join",
    "make_offer",
    "perform",
    "play",
    "rename",
    "resign",
    "say",
]

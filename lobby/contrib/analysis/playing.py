"""Starting a game against the computer from the position on the board."""

from lobby import services
from lobby.models import Game, Player
from lobby.rules import Refusal, gettext_noop

from . import engine
from .tree import Tree


def play_computer(tree: Tree, level: str | None, player: Player, address: str | None) -> Game:
    """Start a game from the tree's current position, in which the player has the side that is to move."""
    if tree.position.outcome():
        raise Refusal("bad_option", gettext_noop("Choose a position from before the end."))
    # The computer's moves and hints could otherwise be copied into the other game.
    engine.refuse_own_game(tree.kind, tree.options, tree.position, player)
    nodes = tree.line().nodes[1:]
    options, moves = tree.options, [node.move for node in nodes]
    if nodes and nodes[0].is_setup:
        options, moves = tree.kind.analysis.moves_to(options, tree.position)
    return services.play_computer_from(tree.kind, options, moves, player, level=level, address=address)

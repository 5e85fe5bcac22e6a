"""Checking every move of a tree against the rules. A large tree is replayed in an engine worker."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from lobby import services
from lobby.analysis import Node
from lobby.games import kinds
from lobby.rules import Options

from .tree import Tree, move_text

#: A tree whose moves have up to this many characters, which is about 200 moves, is replayed in the request.
SMALL_MOVE_TEXT = 600

T = TypeVar("T")


def run(work: Callable[[Tree], T], tree: Tree, player_id: str | None, address: str | None) -> T:
    """Return `work(tree)`, from a worker if the tree is large. `work` and its result must be picklable."""
    if move_text(tree.nodes) <= SMALL_MOVE_TEXT:
        return work(tree)
    job = partial(_run, work, tree.kind.name, tree.options, tree.nodes, tree.most_move_text)
    return services.run_engine(job, player_id=player_id, address=address, needs_django=True)


def checked(tree: Tree, player_id: str | None, address: str | None) -> Tree:
    """Return the tree with every move respelt, or raise the refusal of a move that the rules forbid."""
    return replace(tree, nodes=run(_respelt, tree, player_id, address))


def _run(work: Callable[[Tree], T], kind: str, options: Options, nodes: Sequence[Node], most: int) -> T:
    return work(Tree(kinds[kind], options, nodes, most_move_text=most))


def _respelt(tree: Tree) -> Sequence[Node]:
    return tree.replayed()[0].nodes

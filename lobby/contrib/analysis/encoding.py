"""Converts a tree to and from a page's address and its form's JSON. Both come in as untrusted input."""

import json
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import unquote, urlencode

from django.http import QueryDict
from django.urls import reverse
from pydantic import TypeAdapter, ValidationError

from lobby.analysis import MOST_MOVE_TEXT, Node
from lobby.games import Kind
from lobby.rules import Options, Refusal, gettext_noop

from .tree import START, Tree, clean_comment, move_text, require_within_limits

#: The most characters of an address with variations. A larger tree's address holds only the current line.
LONGEST_ADDRESS = 2000

_OPTIONS = TypeAdapter(dict[str, Any])
_FORM = TypeAdapter(tuple[dict[str, Any], list[tuple[int, str, str]], int])


def address(tree: Tree) -> str:
    """Return the address of the tree's current position, with the variations if they fit, and no comments."""
    return _whole_address(tree) or _address(tree.line())


def fits_address(tree: Tree) -> bool:
    return not any(node.comment for node in tree.nodes) and _whole_address(tree) is not None


def _whole_address(tree: Tree) -> str | None:
    if len(tree.nodes) + move_text(tree.nodes) > LONGEST_ADDRESS:
        return None
    return whole if len(whole := _address(tree)) <= LONGEST_ADDRESS else None


def _address(tree: Tree) -> str:
    runs: list[list[str]] = [[]]
    for index, node in enumerate(tree.nodes[1:], 1):
        if node.parent != index - 1:
            runs.append([str(node.parent)])
        runs[-1].append(node.move.replace("%", "%25").replace(",", "%2C"))
    options = tree.options.model_dump(mode="json", exclude_defaults=True)
    fields = [
        ("options", json.dumps(options, separators=(",", ":")) if options else ""),
        ("moves", ",".join(runs[0])),
        *(("branch", ",".join(run)) for run in runs[1:]),
        ("at", str(tree.current) if tree.current != len(runs[0]) else ""),
    ]
    query = urlencode([(name, value) for name, value in fields if value], safe=",:")
    return reverse("lobby:analysis:board", args=[tree.kind.name]) + (query and f"?{query}")


def options_in(kind: Kind, query: QueryDict) -> Options:
    try:
        return kind.options.read(_OPTIONS.validate_json(query.get("options") or "{}"))
    except ValidationError:
        raise _damaged() from None


def from_address(kind: Kind, options: Options, query: QueryDict) -> Tree:
    """Return the tree of an address. Its moves are yet to be checked against the rules."""
    nodes = [START]
    _extend(nodes, 0, query.get("moves", "").split(","))
    main_line = len(nodes) - 1
    for branch in query.getlist("branch"):
        parent, *moves = branch.split(",")
        _extend(nodes, number_in(parent, len(nodes)), moves)
    return _checked(Tree(kind, options, nodes), number_in(query.get("at"), main_line))


def _extend(nodes: list[Node], parent: int, moves: Iterable[str]) -> None:
    for move in filter(None, moves):
        nodes.append(Node(parent, unquote(move)))
        parent = len(nodes) - 1


def to_form(tree: Tree) -> str:
    state = [tree.options.model_dump(mode="json"), tree.nodes, tree.current]
    return json.dumps(state, separators=(",", ":"), ensure_ascii=False)


def from_form(kind: Kind, text: str, most_move_text: int = MOST_MOVE_TEXT) -> Tree:
    """Return the tree that a form posted.

    Its moves are not checked here. `Tree.position` checks those that lead to the current node.
    """
    try:
        given, nodes, current = _FORM.validate_json(text)
    except ValidationError:
        raise _damaged() from None
    return from_nodes(kind, kind.options.read(given), nodes, current, most_move_text)


def from_nodes(
    kind: Kind,
    options: Options,
    nodes: Sequence[tuple[int, str, str]],
    current: int,
    most_move_text: int = MOST_MOVE_TEXT,
) -> Tree:
    require_within_limits(nodes, most_move_text)
    cleaned = [Node(parent, move, comment and clean_comment(comment)) for parent, move, comment in nodes]
    return _checked(Tree(kind, options, cleaned, most_move_text=most_move_text), current)


def number_in(text: str | None, default: int) -> int:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 9 else default


def _checked(tree: Tree, current: int) -> Tree:
    nodes = tree.nodes
    has_start = bool(nodes) and nodes[0][:2] == START[:2]
    is_tree = has_start and all(0 <= node.parent < index for index, node in enumerate(nodes[1:], 1))
    if not (is_tree and tree.options.is_dealt()):
        raise _damaged()
    return tree.at(current).in_order()


def _damaged() -> Refusal:
    return Refusal("bad_request", gettext_noop("That is not a position. The link may have been cut short."))

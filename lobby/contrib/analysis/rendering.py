"""Renders the parts of the analysis board, both for a whole page and for the script to patch in."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from lobby import services
from lobby.analysis import Evaluation
from lobby.games import Board

from . import verdicts
from .tree import Tree


def side_names(tree: Tree) -> Sequence[str]:
    numbered = [gettext("Player %(number)d") % {"number": number} for number in (1, 2)]
    return tree.kind.analysis.side_names(tree.position) or numbered


def board(tree: Tree, found: Evaluation, *, is_editing: bool) -> str:
    kind, options, position, names = tree.kind, tree.options, tree.position, side_names(tree)
    if is_editing:
        return kind.analysis.draw_editor(options, position)
    mover = None if position.outcome() else position.to_act()[0]
    return (
        (found.opening and kind.analysis.draw_opening(options, position, names, found))
        or kind.analysis.draw(options, position, names, found.lines)
        or services.draw_position(kind, options, position, you=mover, names=names, playable=True)
    )


def status(tree: Tree) -> dict[str, Any]:
    kind, position, names = tree.kind, tree.position, side_names(tree)
    view = position.view(None, over=position.outcome() is not None)
    if outcome := position.outcome():
        detail = kind.explain(Board(tree.options, view, None, names, (), True), outcome)
        if outcome.winner is None:
            return {"text": gettext("Draw"), "detail": detail, "is_over": True}
        text = gettext("%(side)s wins") % {"side": names[outcome.winner]}
        return {"text": text, "detail": detail, "is_over": True}
    mover = position.to_act()[0]
    # A kind that draws its usual board may need its usual prompt, as a Gomoku opening does.
    is_named = kind.analysis.side_names(position) is not None
    prompt = None if is_named else kind.prompt(Board(tree.options, view, mover, names, (mover,), False))
    text = gettext("%(side)s to move") % {"side": names[mover]}
    return {"text": text, "detail": prompt or kind.describe(tree.options)}


def move_list(tree: Tree) -> SafeString:
    """Return the HTML of the moves. A variation is a block, and one within another is in parentheses."""
    numbers = [0] * len(tree.nodes)
    for index, node in enumerate(tree.nodes[1:], 1):
        numbers[index] = 0 if node.is_setup else numbers[node.parent] + 1
    setup = escape(gettext("Set-up"))
    commented = f'<i role="img" aria-label="{escape(gettext("has a comment"))}"></i>'

    def button(at: int) -> str:
        # `format_html` would take several times as long over the largest tree.
        node, current = tree.nodes[at], ' aria-current="step"' if at == tree.current else ""
        label = f"<small>{numbers[at]}.</small> {escape(node.move)}" if numbers[at] else setup
        label += commented if node.comment else ""
        return f'<button form="move" name="at" value="{at}"{current}>{label}</button>'

    return mark_safe(" ".join(button(it) if isinstance(it, int) else it for it in _reading_order(tree)))


def _reading_order(tree: Tree) -> Iterator[int | str]:
    """Yield node indexes and markup, with each variation after the move that it replaces, as in a book."""
    block = format_html('<div role="group" aria-label="{}">', gettext("Variation")), "</div>"
    # A pair (node, depth) stands for all that follows that node, at that depth of nesting.
    waiting: list[int | str | tuple[int, int]] = [(0, 0)]
    while waiting:
        item = waiting.pop()
        if not isinstance(item, tuple):
            yield item
        elif children := tree.children[item[0]]:
            depth = item[1]
            opening, closing = ("(", ")") if depth else block
            waiting.append((children[0], depth))
            for child in reversed(children[1:]):
                waiting += [closing, (child, depth + 1), child, opening]
            yield children[0]


def parts(tree: Tree, found: Evaluation, context: dict[str, Any]) -> dict[str, str]:
    """Return the HTML of each part of the page, by the id of the element that it fills."""
    context = {
        **context,
        "tree": tree,
        "status": status(tree),
        "evaluation": found.lines and verdicts.describe(tree, found, side_names(tree)),
        "progress": verdicts.progress(tree, found),
        "forks": [(str(at), tree.nodes[at]) for at in tree.children[tree.current]],
        "is_variation": tree.current != len(tree.path),
        "move_list": move_list(tree),
    }
    rendered = {
        name: render_to_string(f"analysis/parts/{name}.html", context)
        for name in ("status", "editor", "engine", "variations", "keeping")
    }
    return {**rendered, "board": board(tree, found, is_editing=context["is_editing"])}


def progress(tree: Tree, found: Evaluation) -> str:
    """Return the part that says how far the engine has searched."""
    return render_to_string("analysis/parts/progress.html", {"progress": verdicts.progress(tree, found)})

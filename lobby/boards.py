"""Helpers for drawing a kind's board: grids of cells, and the changes that a move makes to a board.

A cell's *mark* is one or more words, such as "black last". A stylesheet finds them in `data-mark`, and a
screen reader is told each word's label.
"""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe

from lobby.notation import Cell


class Changes:
    """Edits that turn one drawing of a board into the next. `move.js` makes them in the browser.

    Each edit names its elements with a CSS selector, which is matched inside the board.
    """

    def __init__(self) -> None:
        self.edits: dict[str, Any] = {}

    def mark(self, grid: str, marks: Mapping[str, str | None]) -> None:
        """Give new marks to cells of a grid that `cells` drew. None clears a cell's mark."""
        self.edits.setdefault("marks", {}).setdefault(grid, {}).update(marks)

    def set(self, selector: str, attribute: str, value: str | bool) -> None:
        """Set an attribute. True sets it without a value, and False removes it."""
        self.edits.setdefault("set", {}).setdefault(selector, {})[attribute] = value

    def fill(self, selector: str, html: str) -> None:
        """Replace an element's content. It is escaped unless it is marked safe."""
        self.edits.setdefault("fill", {})[selector] = conditional_escape(html)

    def remove(self, selector: str) -> None:
        self.edits.setdefault("remove", []).append(selector)


def cells(
    size: int,
    marks: Mapping[str, str],
    labels: Mapping[str, str],
    *,
    rows: int | None = None,
    bottom_up: bool = False,
    playable: bool = True,
) -> SafeString:
    """Return rows of cells for an element of class `grid`. `marks` is by cell name, and `labels` by word.

    The grid has `size` columns, and as many rows unless `rows` is given.
    In a `playable` grid, each unmarked cell is a button that plays that cell.
    """
    pieces = _empty_grid(size, rows or size, bottom_up, playable).copy()
    label_suffixes = {
        mark: "".join(f", {labels[word]}" for word in mark.split() if word in labels)
        for mark in set(marks.values())
    }
    pieces |= {
        name: _marked_cell(name, mark, name + label_suffixes[mark], playable) for name, mark in marks.items()
    }
    # The page's script needs the labels when a move marks more cells.
    data = format_html('<template data-labels="{}"></template>', json.dumps(labels, ensure_ascii=False))
    return mark_safe("".join([data, *pieces.values()]))


@lru_cache(maxsize=64)
def legend(size: int, *, rows: int | None = None, bottom_up: bool = False) -> SafeString:
    """Return a grid's column letters and row numbers, for an SVG whose unit is one cell."""
    offset, rows = size * 0.028, rows or size
    letters_at = f"{rows + offset if bottom_up else -offset:.2f}"
    labels = [(f"{x}.5", letters_at, Cell(x, 0).column) for x in range(size)]
    labels += [(f"{-offset:.2f}", f"{y}.5", str(rows - y if bottom_up else y + 1)) for y in range(rows)]
    # WebKit ignores `dominant-baseline` at so small a font size, so each text is lowered by `dy`.
    texts = [f'<text x="{x}" y="{y}" dy=".35em">{label}</text>' for x, y, label in labels]
    group = f'class="legend" font-size="{size * 0.027:.2f}" dominant-baseline="alphabetic"'
    return mark_safe(f"<g {group}>{''.join(texts)}</g>")


@lru_cache(maxsize=64)
def _empty_grid(size: int, rows: int, bottom_up: bool, playable: bool) -> dict[str, str]:
    """Return a grid's pieces of HTML in order, with each cell's under its name. A template is far slower."""
    cell = (
        '<button form="move" name="move" value="{0}" aria-label="{0}"></button>'
        if playable
        else '<span data-cell="{0}"></span>'
    )
    # The stylesheet narrows a grid by its width in quarters of its height, so that it fits the screen.
    quarters = min(6, max(1, 4 * size // rows))
    row = '<div class="row">' if rows == size else f'<div class="row oblong" data-quarters="{quarters}">'
    pieces = {}
    for y in reversed(range(rows)) if bottom_up else range(rows):
        pieces[f"before {y}"] = row
        pieces |= {str(Cell(x, y)): cell.format(Cell(x, y)) for x in range(size)}
        pieces[f"after {y}"] = "</div>"
    return pieces


@lru_cache(maxsize=8192)
def _marked_cell(name: str, mark: str, label: str, playable: bool) -> str:
    html = (
        '<button form="move" name="move" value="{}" data-mark="{}" aria-label="{}" aria-disabled="true">'
        "</button>"
        if playable
        else '<span role="img" data-cell="{}" data-mark="{}" aria-label="{}"></span>'
    )
    return format_html(html, name, mark, label)

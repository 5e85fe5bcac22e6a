"""Gomoku's set of puzzles, with the text of their themes, tasks and hints."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lobby.notation import Cell
from lobby.puzzles import Puzzle, PuzzleSet

from ..grid import BLACK
from ..rules import Options, Position, next_colour
from . import answers, collection
from .windows import windows_for

OPTIONS = {rule: Options.read({"rule": rule}) for rule in ("freestyle", "renju")}


class GomokuPuzzles(PuzzleSet):
    themes = {
        "fours": gettext_lazy("A chain of fours"),
        "threes": gettext_lazy("Fours and threes"),
        "trap": gettext_lazy("A forbidden point"),
    }
    answer = staticmethod(answers.answer)
    solve = staticmethod(answers.solve)

    def all(self) -> Mapping[str, Puzzle]:
        return _puzzles()

    def task(self, puzzle: Puzzle) -> str:
        is_black = next_colour(puzzle.moves) == BLACK
        if puzzle.options != OPTIONS["renju"]:
            return _("You are black.") if is_black else _("You are white.")
        if is_black:
            return _("You are black, in renju: no double three, double four or overline.")
        return _("You are white, in renju: black may not make a double three, double four or overline.")

    def hint(self, position: Position, move: str) -> str:
        board, row = windows_for(position.options.size), {"row": Cell.named(move).y + 1}
        before, _other = board.after(position.moves, is_renju=position.options.rule == "renju")
        windows = before.live & board.through[board.point(move)]
        if before.four & windows:
            return _("Make five, with a stone in row %(row)s.") % row
        if before.three & windows:
            return _("Make a four, with a stone in row %(row)s.") % row
        return _("Look for a move in row %(row)s that is not a four.") % row

    def filters(self) -> Mapping[str, Any]:
        return {**self.themes, "freestyle": _("Freestyle"), "renju": _("Renju")}

    def matches(self, puzzle: Puzzle, name: str) -> bool:
        return puzzle.theme == name or puzzle.options is OPTIONS.get(name)


@cache
def _puzzles() -> dict[str, Puzzle]:
    return {
        it.id: Puzzle(it.id, OPTIONS[it.rule], it.moves, it.wins_in, it.theme, it.rating)
        for it in collection.read()
    }

from lobby.games import Kind, Preset, register

from .models import PigOptions
from .rules import Options


@register
class Pig(Kind):
    name = "pig"
    title = "Pig"
    tagline = "Roll as often as you dare."
    options = Options
    model = PigOptions
    presets = [Preset("thirty", "To thirty", "Over in two minutes.")]

    def describe(self, options):
        return f"To {options.goal}"

    def explain(self, board, outcome):
        return f"{board.names[outcome.winner]} reached the goal."

    def board_context(self, board):
        return {"scores": zip(board.names, board.view.scores, strict=True)}

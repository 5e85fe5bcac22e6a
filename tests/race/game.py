from lobby.games import Kind, Level, Preset, register

from . import computer
from .forms import RaceForm
from .models import RaceOptions
from .rules import Options


@register
class Race(Kind):
    name = "race"
    title = "Race"
    tagline = "Count up by one or two, and reach the goal first."
    options = Options
    model = RaceOptions
    form = RaceForm
    presets = [Preset("ten", "To ten", "Over in a minute.")]
    levels = [Level("perfect", "Perfect", computer.perfect)]

    def describe(self, options):
        return f"To {options.goal}"

    def explain(self, board, outcome):
        return f"{board.names[outcome.winner]} reached the goal."

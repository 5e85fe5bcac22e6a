from lobby.admin import OptionsInline, show_options

from .models import BattleshipOptions


@show_options
class BattleshipOptionsInline(OptionsInline):
    model = BattleshipOptions

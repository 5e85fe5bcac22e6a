from lobby.admin import OptionsInline, show_options

from .models import GomokuOptions


@show_options
class GomokuOptionsInline(OptionsInline):
    model = GomokuOptions

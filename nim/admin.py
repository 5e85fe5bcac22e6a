from lobby.admin import OptionsInline, show_options

from .models import NimOptions


@show_options
class NimOptionsInline(OptionsInline):
    model = NimOptions

from django import forms
from django.utils.translation import gettext_lazy as _

from lobby.forms import NumberListField, OptionsForm


class BattleshipForm(OptionsForm):
    size = forms.IntegerField(label=_("Grid size"), help_text=_("From 6 to 15."), required=False)
    fleet = NumberListField(
        label=_("Fleet"), help_text=_("The length of each ship: up to 12 ships, from 1 to 6."), required=False
    )
    shots = forms.IntegerField(
        label=_("Shots each"), help_text=_("Then the most hits wins. Empty for no limit."), required=False
    )
    volley = forms.TypedChoiceField(
        label=_("Shots in a turn"),
        help_text=_("A salvo is one shot for each of your ships afloat, all fired together."),
        choices=[("single", _("One")), ("again", _("Another after each hit")), ("salvo", _("A salvo"))],
        empty_value=None,
        required=False,
    )
    touching = forms.BooleanField(label=_("Ships may touch"), required=False)

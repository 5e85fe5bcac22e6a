from django import forms
from django.utils.translation import gettext_lazy as _

from lobby.forms import OptionsForm


class GomokuForm(OptionsForm):
    size = forms.IntegerField(label=_("Board size"), help_text=_("From 3 to 20."), required=False)
    line = forms.IntegerField(label=_("Stones in a row"), help_text=_("From 3 to 6."), required=False)

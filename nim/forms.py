from django import forms
from django.utils.translation import gettext_lazy as _

from lobby.forms import NumberListField, OptionsForm


class NimForm(OptionsForm):
    piles = NumberListField(
        label=_("Jewels in the pile"), help_text=_("From 2 to 50. Leave it empty to deal."), required=False
    )
    max_take = forms.IntegerField(
        label=_("Most in one move"), help_text=_("From 1 to 50. Leave it empty to deal."), required=False
    )

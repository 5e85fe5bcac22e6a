from django import forms
from django.utils.translation import gettext_lazy as _

from lobby.forms import NumberListField, OptionsForm


class NimForm(OptionsForm):
    piles = NumberListField(
        label=_("Jewels in each pile"),
        help_text=_("Up to 5 piles of 1 to 50, like 3 5 7. Leave it empty to deal one pile."),
        required=False,
    )
    max_take = forms.IntegerField(
        label=_("Most in one move"), help_text=_("From 1 to 50. Leave it empty to deal."), required=False
    )
    last_stone = forms.TypedChoiceField(
        label=_("Taking the last jewel"),
        help_text=_("If it wins, the game goes on until no jewel is left."),
        choices=[("loses", _("Loses the game")), ("wins", _("Wins the game"))],
        empty_value=None,
        required=False,
    )

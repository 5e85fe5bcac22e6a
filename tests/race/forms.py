from django import forms

from lobby.forms import OptionsForm


class RaceForm(OptionsForm):
    goal = forms.IntegerField(required=False)

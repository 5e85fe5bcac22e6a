"""The admin's form for the site-wide switches."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from lobby.actions.moderation import Moderator
from lobby.core import text
from lobby.models import Switches
from lobby.models.moderation import REASON_LENGTH

from .base import ReadOnly
from .moderator_actions import ReasonForm

SWITCHES = ["pause_games", "hide_invitations", "notice"]


class SwitchesForm(ReasonForm, forms.ModelForm):
    class Meta:
        model = Switches
        fields = SWITCHES

    def clean_notice(self) -> str:
        return text.shortened(self.cleaned_data["notice"], REASON_LENGTH)


@admin.register(Switches)
class SwitchesAdmin(ReadOnly, admin.ModelAdmin):
    form = SwitchesForm

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("lobby.change_switches")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*SWITCHES, "reason"] if self.has_change_permission(request) else SWITCHES

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Switches:
        return Switches.read()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:lobby_switches_change", 1)

    def save_model(self, request: HttpRequest, obj: Switches, form: Any, change: bool) -> None:
        moderator = Moderator(request.user.get_username(), form.cleaned_data["reason"])
        moderator.set_switches(**{name: form.cleaned_data[name] for name in SWITCHES})

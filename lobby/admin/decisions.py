"""The admin's pages for the moderators' log."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from lobby.models import Decision

from .base import ModerationAdmin
from .log_entries import render_entries


@admin.register(Decision)
class DecisionAdmin(ModerationAdmin):
    list_display = ["at", "what", "reason"]
    fields = ["at", "what", "reason"]
    list_filter = ["at"]
    search_fields = ["staff", "action", "links__text", "=links__object_id", "target", "reason"]
    ordering = ["-id"]
    sortable_by = ()

    # An entry's links depend on the reader's permissions, and a column is not given the request. So this
    # method and `get_object` render each entry in advance.
    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        entries = list(changelist.result_list)
        for entry, html in zip(entries, render_entries(request, entries), strict=True):
            entry.html = html
        return changelist

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        if entry := super().get_object(request, object_id, from_field):
            (entry.html,) = render_entries(request, [entry])
        return entry

    @admin.display(description=_("what"))
    def what(self, entry: Any) -> Any:
        return entry.html

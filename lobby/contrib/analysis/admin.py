"""Moderators see the shared and the reported analyses, and can delete one."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Concat
from django.http import HttpRequest
from django.template.defaultfilters import linebreaksbr
from django.utils.translation import gettext_lazy as _

from lobby.admin import ModerationAdmin, ModeratorAction, admin_link
from lobby.models import Report
from lobby.rules import gettext_noop

from .models import Analysis


def delete(moderator: Any, analysis: Analysis, data: dict[str, Any]) -> None:
    message = gettext_noop("%(staff)s deleted the analysis “%(name)s” of %(player)s.")
    moderator.log("delete_analysis", message, name=analysis.name, player=analysis.player)
    analysis.delete()


@admin.register(Analysis)
class AnalysisAdmin(ModerationAdmin):
    """Analyses have no permissions of their own. Whoever moderates the chat also moderates them."""

    list_display = ["name", "kind", "author", "is_shared", "updated"]
    list_select_related = ["player"]
    fields = ["name", "kind", "author", "is_shared", "updated", "comments"]
    search_fields = ["name"]
    ordering = ["-updated"]
    moderator_actions = [ModeratorAction("delete", _("Delete the analysis"), "lobby.hide_message", delete)]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("lobby.view_message")

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Analysis]:
        analyses = Analysis.objects.alias(subject=Concat(Value(f"{self.opts.label_lower}:"), "pk"))
        return analyses.filter(Q(is_shared=True) | Q(subject__in=Report.objects.values("subject")))

    @admin.display(description=_("player"))
    def author(self, analysis: Analysis) -> str:
        return admin_link(analysis.player)

    @admin.display(description=_("comments"))
    def comments(self, analysis: Analysis) -> str:
        return linebreaksbr(analysis.text.partition("\n")[2])

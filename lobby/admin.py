"""Games and chat in Django admin. Nothing here edits a row: every change is one of the lobby's actions."""

from typing import Any, TypeVar

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from . import actions
from .models import Game, Message
from .pages.words import names_of


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class OptionsInline(ReadOnly, admin.StackedInline):
    """The base of a kind's options on its games' pages."""

    can_delete = False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True


Inline = TypeVar("Inline", bound=type[OptionsInline])
_options_inlines: dict[str, type[OptionsInline]] = {}


def show_options(inline: Inline) -> Inline:
    _options_inlines[inline.__dict__["model"]._meta.app_label] = inline
    return inline


@admin.register(Game)
class GameAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["id", "kind", "status", "players", "reason", "created"]
    list_filter = ["kind", "status"]
    ordering = ["-created"]
    fields = ["kind", "status", "players", "opponent", "level", "created", "finished", "winner", "reason"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return Game.objects.prefetch_related("seats__player")

    def get_inlines(self, request: HttpRequest, obj: Game | None) -> Any:
        return [_options_inlines[obj.kind]] if obj and obj.kind in _options_inlines else []

    @admin.display(description=_("players"))
    def players(self, game: Game) -> str:
        return " – ".join(names_of({seat.number: seat for seat in game.seats.all()}))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [str(game) for game in objs], {Game._meta.verbose_name_plural: len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Game) -> None:
        actions.delete_games([obj.pk])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> None:
        actions.delete_games([game.pk for game in queryset])


@admin.register(Message)
class MessageAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["text", "game", "seat", "address", "at", "hidden"]
    actions = ["hide"]

    @admin.action(description=_("Hide the selected messages"), permissions=["delete"])
    def hide(self, request: HttpRequest, queryset: QuerySet[Message]) -> None:
        for message in queryset:
            actions.hide_message(message)

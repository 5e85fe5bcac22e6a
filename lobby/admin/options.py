from typing import Any, TypeVar

from django.contrib import admin
from django.http import HttpRequest

from .base import ReadOnly


class OptionsInline(ReadOnly, admin.StackedInline):
    """The base class of the inline that shows a kind's options on a game's admin page."""

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True


Inline = TypeVar("Inline", bound=type[OptionsInline])
inlines: dict[str, type[OptionsInline]] = {}


def show_options(inline: Inline) -> Inline:
    inlines[inline.__dict__["model"]._meta.app_label] = inline
    return inline

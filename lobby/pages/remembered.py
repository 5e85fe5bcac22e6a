"""Templates that are rendered once for each thing that they can say.

Most of a game's page flips between two states as the turn passes, and a template costs as much as a query.
"""

from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.urls import get_script_prefix
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

SIZE = 8192


def render(template: str, **context: Any) -> str:
    """The context must be hashable, immutable, and all that the template reads."""
    return _render(template, get_language(), get_script_prefix(), **context)


def slot(name: str) -> SafeString:
    """What stands in a context for a piece that is different every time. No player's text holds a NUL."""
    return mark_safe(f"\0{name}\0")


def fill(html: str, **pieces: str) -> SafeString:
    """Put pieces in their slots. They are escaped, unless they are marked safe."""
    parts = html.split("\0")
    parts[1::2] = [conditional_escape(pieces[name]) for name in parts[1::2]]
    return mark_safe("".join(parts))


@lru_cache(maxsize=SIZE, typed=True)
def _render(template: str, language: str, prefix: str, /, **context: Any) -> str:
    return render_to_string(template, context)

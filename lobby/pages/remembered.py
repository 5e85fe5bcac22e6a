"""Templates that are rendered once for each thing that they can say.

Most of a game's page flips between two states as the turn passes, and a template costs as much as a query.
"""

from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.urls import get_script_prefix
from django.utils.translation import get_language

SIZE = 8192


def render(template: str, **context: Any) -> str:
    """The context must be hashable, immutable, and all that the template reads."""
    return _render(template, get_language(), get_script_prefix(), **context)


@lru_cache(maxsize=SIZE, typed=True)
def _render(template: str, language: str, prefix: str, /, **context: Any) -> str:
    return render_to_string(template, context)

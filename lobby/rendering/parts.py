"""A part of a page that can be compared before it is rendered, so that an unchanged one never is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string


@dataclass(frozen=True)
class LazyHtml:
    """HTML that is rendered only by `str()`, as `render(*args)`. Equal arguments must give equal HTML."""

    render: Callable[..., str]
    args: tuple[Any, ...]

    def __str__(self) -> str:
        return self.render(*self.args)


Part = str | LazyHtml


def template(template_name: str, /, **context: Any) -> LazyHtml:
    """Defer a template's rendering. Pass plain values, since model instances compare by primary key alone."""
    return LazyHtml(render_to_string, (template_name, context))

"""Parlour's pages inside a host site's own template. docs/host-site.md describes `lobby/host.html`.

Stylesheets are written for a whole page. In a host's template each is linked as a copy whose selectors match
only inside our element, so those of optional apps and of other people's kinds need no special care.
"""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import tinycss2
from django.conf import settings
from django.contrib.staticfiles import finders
from django.template import TemplateDoesNotExist
from django.template.loader import get_template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from lobby.core.text import sha256_hex

HOST_TEMPLATE = "lobby/host.html"
#: The selectors of the two wrappers in lobby/parts/embedded.html. The id outranks the host's classes.
SCOPE, ROOT = "#parlour", ":where(.parlour-root)"
#: The selectors that replace those of elements which belong to the host.
SELECTOR_REPLACEMENTS = {"html": ROOT, "body": ".parlour-root", "main": ":where(#main)"}
#: The CSS at-rules that contain style rules.
GROUPING_RULES = {"container", "layer", "media", "starting-style", "supports"}


def host_template() -> Any:
    try:
        return get_template(HOST_TEMPLATE)
    except TemplateDoesNotExist:
        return None


def link_scoped_stylesheets(html: SafeString) -> SafeString:
    """Point each link to a static stylesheet at its scoped copy."""
    if settings.DEBUG:
        _stylesheets.cache_clear()
        scoped_stylesheet.cache_clear()
    names = {url: name for name, url in _stylesheets().items()}

    def relink(link: re.Match[str]) -> str:
        if not (name := names.get(unescape(link[2]).partition("?")[0])):
            return link[0]
        digest = sha256_hex(scoped_stylesheet(name))[:12]
        return f'{link[1]}"{reverse("lobby:stylesheet", args=[name])}?v={digest}"'

    return mark_safe(re.sub(r'(<link\b[^<>]*href=)"([^"]+)"', relink, html))


@cache
def scoped_stylesheet(name: str) -> str:
    """Return the scoped copy of a static stylesheet, or raise `KeyError` if none has that name."""
    url = _stylesheets()[name]
    return scope(Path(str(finders.find(name))).read_text(encoding="utf-8-sig"), url)


def scope(css: str, url: str) -> str:
    """Confine a stylesheet's rules to Parlour's element, and resolve its `url()` values against `url`."""
    rules = tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True)
    return re.sub(
        r"""url\((["']?)(?!#|data:)(.+?)\1\)""",
        lambda found: f'url("{urljoin(url, found[2])}")',
        "\n".join(map(_scope_rule, rules)),
    )


@cache
def _stylesheets() -> dict[str, str]:
    """Return the URL of each static stylesheet, by its name."""
    paths = (Path(path) for finder in finders.get_finders() for path, _storage in finder.list(None))
    urls = {}
    for name in (path.as_posix() for path in paths if path.suffix == ".css"):
        try:
            urls[name] = static(name).partition("?")[0]
        except ValueError:
            # This stylesheet was left out of `collectstatic`, so no page links to it.
            continue
    return urls


def _scope_rule(rule: Any) -> str:
    if rule.type == "qualified-rule":
        selectors = ", ".join(f"{SCOPE} {selector.strip()}" for selector in _selectors(rule.prelude))
        return f"{selectors} {{{tinycss2.serialize(rule.content)}}}"
    if rule.type == "at-rule" and rule.lower_at_keyword in GROUPING_RULES and rule.content:
        inner = tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)
        body = "\n".join(map(_scope_rule, inner))
        return f"@{rule.at_keyword}{tinycss2.serialize(rule.prelude)}{{\n{body}\n}}"
    return "" if rule.type == "error" else str(rule.serialize())


def _selectors(tokens: list[Any]) -> Iterator[str]:
    """Yield each selector of a comma-separated list, with `SELECTOR_REPLACEMENTS` applied."""
    selector = ""
    for token in tokens:
        name = token.lower_value if token.type == "ident" else None
        if token == ",":
            yield selector
            selector = ""
        elif name == "root" and selector.endswith(":"):
            selector = selector.removesuffix(":") + ROOT
        elif name in SELECTOR_REPLACEMENTS and not selector.endswith((".", ":")):
            selector += SELECTOR_REPLACEMENTS[name]
        else:
            selector += token.serialize()
    yield selector

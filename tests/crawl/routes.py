"""The URLconf as a flat list, and addresses made from its patterns."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from urllib.parse import quote, unquote

from django.conf import settings
from django.urls import Resolver404, URLResolver, get_resolver, resolve
from django.utils.regex_helper import normalize


@dataclass(frozen=True)
class Route:
    #: The route's pattern, as `ResolverMatch.route` spells it.
    name: str
    regex: str
    namespaces: tuple[str, ...]
    #: The model whose admin page the route is, if any.
    model: type | None

    @property
    def words(self):
        """Return the namespaces and path segments, which tell whose route it is."""
        return {*self.namespaces, *self.name.split("/")}

    def address(self, values):
        """Return the route's path with these values in it, or None if they do not fit."""
        template, names, defaults = self._template
        values = defaults | values
        if any(name not in values for name in names):
            return None
        path = "/" + template % {name: quote(str(values[name])) for name in names}
        match = match_of(path)
        return path if match and match.route == self.name else None

    @cached_property
    def _template(self):
        """Return the format string, its parameters, and the first word of each that lists its own values."""
        return *normalize(self.regex)[0], dict(re.findall(r"\(\?P<(\w+)>(\w+)[\w|]*\)", self.regex))


def all_routes():
    return list({route.name: route for route in _routes(get_resolver().url_patterns)}.values())


def match_of(url):
    return _resolved(url.partition("?")[0], settings.ROOT_URLCONF)


def route_of(url):
    """Return the name of the route that serves an address, or else its path."""
    match = match_of(url)
    return match.route if match else url.partition("?")[0]


@cache
def _resolved(path, urlconf):
    try:
        return resolve(unquote(path), urlconf)
    except Resolver404:
        return None


def _routes(patterns, name="", regex="", namespaces=()):
    for it in patterns:
        longer_name = name + str(it.pattern).removeprefix("^") if name else str(it.pattern)
        longer_regex = regex + it.pattern.regex.pattern.removeprefix("^")
        if isinstance(it, URLResolver):
            yield from _routes(it.url_patterns, longer_name, longer_regex, (*namespaces, it.namespace))
        else:
            model_admin = getattr(it.callback, "model_admin", None)
            yield Route(longer_name, longer_regex, namespaces, model_admin and model_admin.model)

from typing import Any

from django import template
from django.conf import settings

from lobby import __version__, conf

register = template.Library()

#: The languages that Parlour's apps are translated into, each by its own name.
LANGUAGES = {"en": "English", "ca": "Català", "ja": "日本語", "sk": "Slovenčina"}


@register.simple_tag
def site_name() -> str:
    return conf.settings().SITE_NAME


@register.simple_tag
def parlour_version() -> str:
    return __version__


@register.simple_tag
def spoken_languages() -> list[tuple[str, str]]:
    """Return the code and name of each language on offer. There are none without `LocaleMiddleware`."""
    if "django.middleware.locale.LocaleMiddleware" not in settings.MIDDLEWARE:
        return []
    return [(code, name) for code, name in LANGUAGES.items() if code in dict(settings.LANGUAGES)]


@register.inclusion_tag("lobby/admin/overview.html", takes_context=True)
def moderation_overview(context: Any) -> dict[str, Any]:
    """Render the moderators' overview at the top of the admin's front page."""
    from lobby.admin.overview import overview

    return overview(context["request"])

"""A player's on/off preferences. They are in a cookie, which needs no row and applies at first paint."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from lobby.games import Kind, Preference, kinds

COOKIE = "parlour_preferences"
YEAR = 365 * 24 * 3600
COMMON = [
    Preference("quiet", _("Mute the sounds")),
    Preference("one-tap", _("Move with one tap, even on a large board")),
    Preference("notify", _("Notify me when it is my turn in another tab")),
    Preference("no-shortcuts", _("Turn off one-key shortcuts")),
]


def offered(kind: Kind | None = None) -> list[Preference]:
    """Return the preferences that apply to `kind`, or those of every kind if it is None."""
    return [*COMMON, *(it for each in ([kind] if kind else kinds.values()) for it in each.preferences)]


def ticked(request: HttpRequest) -> list[str]:
    return _known(request.COOKIES.get(COOKIE, "").split("."))


def store(response: HttpResponse, names: list[str]) -> None:
    response.set_cookie(COOKIE, ".".join(_known(names)), max_age=YEAR, samesite="Lax")


def _known(names: list[str]) -> list[str]:
    return [preference.name for preference in offered() if preference.name in names]

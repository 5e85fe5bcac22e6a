"""The banner at the top of every page: the site's notice, and the visitor's warnings and mutes."""

from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from lobby.core.refusals import message_of
from lobby.models import Measure, Switches
from lobby.moderation.sanctions import Sanctions
from lobby.rules import Refusal

BRIEF_MUTE = _("Not while you are muted.")


def notices(switches: Switches, sanctions: Sanctions) -> list[str]:
    own = [message_of(refusal) for refusal in sanctions.refusals(Measure.MUTE, Measure.WARNING)]
    return [switches.notice, *own] if switches.notice else own


def render(switches: Switches, sanctions: Sanctions) -> str:
    """Return the banner's HTML. A mute has `data-muted`, which hides the page's boxes for writing."""
    mutes = {
        message_of(it): format_html(' data-muted="{}"', BRIEF_MUTE) for it in sanctions.refusals(Measure.MUTE)
    }
    rows = ((mutes.get(notice, ""), notice) for notice in notices(switches, sanctions))
    return format_html_join("", "<p{}><bdi>{}</bdi></p>", rows)


def refusal_beside(refusal: Refusal) -> str:
    """Return a refusal's words for a page that has the banner, which already gives the details of a mute."""
    return str(BRIEF_MUTE) if refusal.code == "muted" else message_of(refusal)

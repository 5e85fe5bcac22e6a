"""The admin's addresses, and posting its actions."""

from django.contrib import admin

from lobby.models import Report
from tests.support.api import MARKUP

ADMIN = "/admin/lobby"
ADDRESS = "198.51.100.77"
FLEET = "d6-f6"
LISTS = ["game", "message", "player", "report", "sanction", "decision"]


def act(client, model, action, *rows, **answers):
    form = {"action": action, "_selected_action": rows, "confirmed": "", "reason": MARKUP, **answers}
    return client.post(f"{ADMIN}/{model}/", form, follow=True)


def every_page(moderator):
    """Return the address of each moderation page, with a row in every list."""
    report = Report.objects.first()
    act(moderator, "player", "warn", report.player_id, lasts=3600)
    act(moderator, "player", "ban_address", report.player_id, lasts=3600)
    paths = ["/admin/", f"{ADMIN}/switches/1/change/"]
    for model in admin.site._registry:
        if model._meta.model_name in LISTS:
            base = f"{ADMIN}/{model._meta.model_name}/"
            paths += [base, *(f"{base}{pk}/change/" for pk in model.objects.values_list("pk", flat=True))]
    return paths + [f"{ADMIN}/game/{report.game_id}/watch/{step}" for step in ("", "?move=0", "?move=1")]

"""The admin's lists on a laptop."""

from . import steps
from .steps import BLANK


def test_no_column_of_a_list_is_cut_off_at_1280_pixels(visitor, site):
    first, second, staff = site.player("W" * 24), site.player("M" * 24), visitor(BLANK)
    game = steps.begin(first, second, "battleship")
    second.act(game, "chat", text="W" * 80)
    first.act(game, "report", text="W" * 200)
    first.act(game, "resign")
    steps.sign_in_as_staff(staff, site, "columns")
    staff.goto(f"/admin/lobby/report/?q={game['id']}")
    staff.click("#result_list tbody th a")
    staff.click("[value=warn]")
    staff.fill("[name=reason]", "W" * 200)
    staff.click("[name=confirmed]")
    staff.wait_for_selector(".messagelist .success")
    for model in ("game", "message", "player", "report", "sanction", "decision"):
        staff.goto(f"/admin/lobby/{model}/")
        assert staff.locator(".results").evaluate("it => it.scrollWidth - it.clientWidth") <= 0, model

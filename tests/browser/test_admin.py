"""The admin's lists on a laptop, and what a sanction does to a player's open page."""

from playwright.sync_api import expect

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


def test_a_mute_takes_the_chat_box_away_and_its_refusal_leaves_the_banner_clear(visitor, site):
    page, other, staff = visitor(BLANK, phone=True), site.player(), visitor(BLANK)
    game = steps.sit_down(page, other, "nim")
    page.fill("#text", "Hello")
    other.act(game, "report", text="Rude")
    steps.sign_in_as_staff(staff, site, "muting")
    staff.goto(f"/admin/lobby/report/?q={game['id']}")
    staff.click("#result_list tbody th a")
    staff.click("[value=mute]")
    staff.fill("[name=reason]", "Rude")
    staff.click("[name=confirmed]")
    expect(page.locator("#muted")).to_be_visible()
    expect(page.locator("#say")).to_be_hidden()
    # This submission stands for a message that was on its way when the mute began.
    page.evaluate("scrollTo(0, 0); document.querySelector('#say').requestSubmit()")
    expect(page.locator("#refusal")).to_have_text("Not while you are muted.")
    refusal, banner = (page.locator(it).bounding_box() for it in ("#refusal", "#banner bdi"))
    assert refusal["y"] + refusal["height"] <= banner["y"]

"""What open pages do when their visitor's account, or a moderator's decision, changes elsewhere."""

import json

import httpx
from playwright.sync_api import expect

from tests.support.servers import eventually

from . import steps

#: A script that gives the page some notifications and records which it closes, since the headless shell has
#: none.
NOTIFICATIONS = """
    window.closedTitles = new Set();
    navigator.serviceWorker.getRegistration = async (scriptURL) => ({
        active: { scriptURL },
        getNotifications: async () => given.map(([title, path, isResult]) => ({
            data: { url: location.origin + path, isResult },
            close: () => closedTitles.add(title),
        })),
    });
"""


def decide(staff, path, action):
    staff.goto(f"/admin/lobby/{path}")
    staff.click("#result_list tbody th a")
    staff.click(f"[value={action}]")
    staff.fill("[name=reason]", "Rudeness")
    staff.click("[name=confirmed]")
    staff.wait_for_selector(".messagelist .success")


def test_an_account_made_with_two_taps_is_followed_by_its_open_page(visitor, site):
    page, staff = visitor(phone=True), visitor()
    steps.create(page, "nim", opponent="computer")
    page.wait_for_selector(".table")
    game = page.url

    def send_twice(route):
        """Let the first request reach the server, but keep its response from the browser."""
        request = route.request
        if request.method == "POST":
            httpx.post(request.url, content=request.post_data, headers=request.all_headers(), timeout=60)
        route.continue_()

    page.route("**/account/sign-up/", send_twice)
    steps.sign_up(page, "Zelda")
    assert page.goto(game).status == 200
    page.goto("/games/yours/")

    steps.sign_in_as_staff(staff, site, "keeper")
    decide(staff, "player/?q=Zelda", "ban")
    expect(page.locator("h1")).to_contain_text("banned you")
    decide(staff, "sanction/?q=Zelda", "lift")
    expect(page.locator("#own_games")).to_be_attached()
    decide(staff, "player/?q=Zelda", "reset_name")
    expect(page.locator(".me")).not_to_have_text("Zelda")
    expect(page.locator("#player_notices")).to_contain_text("A moderator has reset your name")

    staff.goto("/admin/auth/user/?q=Zelda")
    staff.click("#result_list tbody th a")
    staff.get_by_role("link", name="Delete").click()
    staff.click("#content [type=submit]")
    expect(page.locator("#messages")).to_contain_text("You were signed out.")
    expect(page.locator(".me")).to_have_text("Guest")


def test_opening_the_site_closes_the_notifications_that_are_out_of_date(visitor, site):
    page, ann = visitor(), site.player("Ann")
    games = [ann.create("gomoku") for _game in range(2)]
    for game in games:
        page.goto(steps.address(game))
        page.click("[value=join]")
        steps.await_turn(page)
    waits, played = map(steps.address, games)
    ann.act(games[1], "resign").raise_for_status()
    given = [["earlier", waits], ["current", waits], ["over", played], ["result", "/nim/other/", True]]
    page.add_init_script(f"{{ const given = {json.dumps(given)}; {NOTIFICATIONS} }}")
    page.goto("/")
    assert eventually(lambda: page.evaluate("[...closedTitles].sort()")) == ["earlier", "over"]
    page.goto(waits)
    assert "current" in eventually(lambda: page.evaluate("[...closedTitles]"))
